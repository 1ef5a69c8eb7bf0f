// Compares results as their reader would. Words, integers and the exit status
// must match; other numbers form fields, and the worst field counts.
#pragma once

#include "amp/trial/Criteria.h"
#include "amp/trial/Results.h"

#include <functional>
#include <memory>

namespace amp {

struct Verdict {
  /// The least tolerance that the results would meet: the largest, over the
  /// fields, of the relative L2 error and a tenth of the worst element's.
  /// Infinite if no tolerance would do.
  double Error = 0;
  /// The field with that error, or the place of a mismatch; empty if none.
  std::string WorstField;
  /// Why the results are not acceptable; empty if they are.
  std::string Veto;
  /// The error as measured, if the field has a tolerance of its own or a
  /// command has judged. `Error` is then scaled to the common tolerance.
  std::optional<double> OwnError;
  /// False if it did not build, or ended in another way than the original.
  bool RanThrough = true;
  /// Whether a difference was let pass without counting as error: by an
  /// absolute tolerance, or by a judging command.
  bool Forgave = false;

  bool passed() const { return Veto.empty(); }
  bool sawDifference() const { return Error > 0 || Forgave; }
};

/// Vetoes a run that ended in another way.
Verdict compareEndings(const Results &Wanted, const Results &Got);

/// A part of the output, and what becomes of it.
struct FieldSummary {
  enum Kind : uint8_t {
    Compared, ///< Held to the tolerance.
    Exact,    ///< The integers of a stream, or a binary file.
    RoundOff, ///< May grow only as the unit round-off does.
    Clock,    ///< Ignored, as it follows the clock.
    Ignored,  ///< At the user's wish.
    Judged,   ///< A stream or file that the user's command judges.
  };
  std::string Name;
  Kind Treatment = Compared;
  size_t Count = 0; ///< Of values; of bytes for a whole file.
  /// What the user has stated for it.
  std::optional<double> Tolerance, Absolute;
  std::string BinaryType;

  /// As in "begin dump: C (44000 values)" or "time (follows the clock)".
  std::string str() const;
};

/// Holds the results of one run of the original, and judges others by them.
/// Copies are independent.
class Judge {
public:
  /// Fails on a malformed glob, or a binary output that is not as stated.
  static Expected<Judge> create(Results Original, const Criteria &Wanted);

  /// From now on, ignores durations: what differs under another clock rate,
  /// but not when the clock starts later, as all that comes of a seed does.
  void learnClock(const Results &OtherClock, const Results &LaterStart);

  /// Finds the fields that are pure round-off: those that all but vanish in a
  /// run that prints its shadow values.
  void learnRoundOff(const Results &Reference);

  /// For the accuracy goal: also takes the reference's reals as the right
  /// ones. Fails if its words or integers are not the original's.
  Error aimAt(const Results &Reference);

  Verdict compare(const Results &Candidate) const;

  /// Compares runs of two plain builds, which have the real clock and their
  /// own formats. Allows for the digits that were not printed.
  Verdict compareAsIs(const Results &Original, const Results &Candidate) const;

  /// Fails if there are no results, or if they are printed too coarsely for
  /// the tolerance. `IsLiteral` tells text that the program merely echoes,
  /// such as its version.
  Error
  checkObservable(const std::function<bool(std::string_view)> &IsLiteral) const;

  std::vector<FieldSummary> fields() const;
  const Results &original() const;
  /// What candidates are held to: the original, or the reference run.
  const Results &standard() const;
  const Criteria &criteria() const;
  /// Whether a stream or file counts.
  bool compares(const std::string &Stream) const;
  /// Whether a glob names any of the original's streams or fields.
  bool knows(const std::string &Glob, bool AsField) const;

  struct State;

private:
  explicit Judge(std::shared_ptr<const State> Shared)
      : Shared(std::move(Shared)) {}
  std::shared_ptr<const State> Shared;
};

} // namespace amp
