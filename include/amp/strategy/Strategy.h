// A strategy offers choices, with estimates, and applies those that the search
// takes. It has no search, trial or edit machinery of its own.
#pragma once

#include "amp/model/Program.h"
#include "amp/profile/Profile.h"
#include "amp/strategy/Plan.h"
#include "amp/trial/Compilation.h"

namespace amp {

struct Target;

enum class Direction : uint8_t { Faster, MoreAccurate };

/// What offers are made from.
struct Evidence {
  const Program &P;
  const Profile &Seen;
  /// Only time in these functions counts; if there are none, all time does.
  std::set<Id<Function>> Timed;
  /// At 0, only what keeps every bit of every result is worth offering.
  double Tolerance = 1;
  /// How the build compiles each unit.
  llvm::ArrayRef<Compilation> Units;
  /// `--use` names the strategy.
  bool IsNamed = false;
  /// Null for the host.
  const Target *Machine = nullptr;
  /// Of the forms that are faster, the most accurate is wanted.
  bool PrefersAccuracy = false;
  /// The bytes of code that inlined operators may take.
  unsigned InlineBudget = 16384;
};

/// Choices that are taken or left together.
struct Offer {
  Choices Chosen;
  /// More choices that give up some of its gain for less error.
  Choices Safeguards;
  /// They remove its error, so they are worth a trial however far it misses.
  bool HasExactSafeguards = false;
  std::string Label;
  Location Where;
  /// The work that it makes cheaper or dearer, in weighted operations.
  double Work = 0;
  /// How likely it is to spoil the results, or to mend them; only for ranking.
  double Risk = 0;
  /// Some run reached what it changes.
  bool Ran = true;
  /// It changes the size of arrays.
  bool MovesMemory = false;
  /// What it changes is set up once and then only read, as a matrix may be.
  bool IsMostlyRead = false;
  /// It costs no edit if others that share its typedef or macro are taken.
  bool FollowsAlias = false;
  /// Reads whose values the runs never had to round. A trial cannot see what
  /// rounding would do to them, so they are perturbed instead.
  std::vector<SiteId> UntestedLoads;
};

/// Something that stays as it is, with the place and the reason.
struct Refusal {
  std::string Label;
  Location Where;
  std::string Reason;
  double Work = 0;
};

struct Offers {
  std::vector<Offer> Open;
  std::vector<Refusal> Refused;
};

struct Strategy {
  std::string_view Name;
  /// Null if the user makes its choices.
  Offers (*Propose)(const Evidence &, Direction);
  Expected<Program> (*Apply)(const Program &, const Choices &);
  /// It only changes formats, so the rounding switch can predict its offers.
  bool Retypes = false;
};

/// In the order in which their passes run.
llvm::ArrayRef<Strategy> allStrategies();

/// Runs each pass on the output of the one before it.
Expected<Program> applyChoices(const Program &P, const Choices &Chosen);

} // namespace amp
