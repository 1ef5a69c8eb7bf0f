// What a tune found, as plain data, and as text and JSON.
#pragma once

#include "amp/search/Goal.h"
#include "amp/trial/Judge.h"
#include "amp/trial/Timing.h"

namespace amp {

/// One version of the program on one input.
struct Measurement {
  std::string Version; ///< "this patch", "all float", "original", ...
  Verdict Judged;
  std::optional<SpeedUp> Speed;
};

struct InputReport {
  std::string Command;
  bool IsCheck = false;
  std::vector<FieldSummary> Fields;
  std::vector<Measurement> Versions;
};

/// A statement about a place in the source.
struct Remark {
  Location Where;
  std::string Subject;
  std::string Text;
};

/// A candidate that no other that was timed beats in both error and speed.
struct Point {
  std::string PlanFile; ///< From the output folder.
  double Error = 0;
  SpeedUp Speed;
  size_t Edits = 0;
  bool IsDelivered = false;
};

/// A function of the project, or a library, that the patch leaves alone.
struct TimeShare {
  std::string Place;
  double Share = 0; ///< Of the patched program's time.
};

enum class Outcome : uint8_t { Patched, NoWorthwhileChange, GoalNotMet };

struct Report {
  Goal Aim = Goal::Speed;
  double Tolerance = 0;
  std::optional<std::string> TimedFunction;
  /// Empty for the host.
  std::string Target;
  /// The user's own commands report the cost, in a unit that we do not know.
  bool HasOwnCost = false;
  Outcome Result = Outcome::NoWorthwhileChange;
  /// Why there is no patch, if there is none.
  std::string Explanation;
  /// For tuned sources, which are judged against their first original: the
  /// error that they have before this tune.
  std::optional<double> InheritedError;
  /// On what the results were judged against.
  std::vector<std::string> Notes;
  std::vector<InputReport> Inputs;
  /// Each with what matters most first.
  std::vector<Remark> Changed, Stayed;
  /// What the runs could not verify: changed code that never ran, and changed
  /// signatures that code outside the build may use.
  std::vector<Remark> ToReview;
  /// By strategy, the patch's speed over that of the same without it.
  std::map<std::string, double> Contributions;
  /// The largest first.
  std::vector<TimeShare> TimeLeft;
  std::vector<Point> TradeOff;
  std::string Patch;
  size_t Edits = 0;
  size_t Files = 0;
  unsigned Builds = 0;
  double Seconds = 0;
  /// Of one clean build and one run of each `--run` input.
  double RoundSeconds = 0;
};

/// The final screen. It shows only the first `MostRemarks` of each list.
std::string toText(const Report &Found, size_t MostRemarks);
/// One of its lists, under a title; nothing for an empty one.
std::string toText(std::string_view Title, const std::vector<Remark> &Remarks,
                   size_t Most);
std::string toText(const SpeedUp &Speed);
std::string toJson(const Report &Found);

} // namespace amp
