// Measures speed-ups by interleaved repeats, so that drift and noise hit the
// original and the candidates alike.
#pragma once

#include "amp/trial/Workspace.h"

#include <span>

namespace amp {

/// What a run takes on a target.
struct TargetCost {
  /// Executed instructions, or what the user's own run command reports.
  double Count = 0;
  /// In bytes.
  uint64_t CodeSize = 0;
};

/// The original's time over a candidate's, with a 95% interval.
struct SpeedUp {
  double Estimate = 1;
  double Low = 0;
  double High = 0;
  /// The median times.
  double OriginalSeconds = 0;
  double Seconds = 0;
  unsigned Repeats = 0;
  /// Why the candidate could not be timed; empty if it could.
  std::string Failure;
  /// On a target, the estimate is the ratio of these counts, and is exact.
  std::optional<TargetCost> OriginalCost, Cost;

  bool isFaster() const { return Failure.empty() && Low > 1; }
};

/// With fewer pairs, no 95% interval is free of assumptions.
constexpr unsigned MinRepeats = 6;
constexpr unsigned MaxRepeats = 400;

/// From times that were taken in pairs, at least one. With fewer than
/// `MinRepeats` the interval is unbounded.
SpeedUp estimateSpeedUp(std::span<const double> Original,
                        std::span<const double> Candidate);

/// Whether further pairs are unlikely to show the wanted speed-up. `IsLate`
/// says that there will be few of them.
bool isHopeless(std::span<const double> Original,
                std::span<const double> Candidate, double Wanted, bool IsLate);

struct TimingOptions {
  /// A repeat runs them all, and takes the sum.
  std::vector<std::string> Commands;
  /// Time the function that holds the timer, not the whole run. In each build,
  /// its body must begin with `TimerStatement`, after `TimerDeclarations`.
  bool UseTimer = false;
  /// In seconds. All but the hopeless get `MinRepeats`, whatever they take.
  /// Under noise they get three times as many, or four times this long.
  double Budget = 10;
  /// Stop when the interval is within this share of the estimate.
  double Precision = 0.02;
  /// Also stop once it is clear whether a candidate is faster.
  bool StopWhenDecided = false;
  /// Give up on a candidate that has no hope of this speed-up.
  double Wanted = 0;
};

/// Whether a candidate needs no more rounds, once that share of the budget is
/// spent.
bool isTimedEnough(std::span<const double> Original,
                   std::span<const double> Candidate,
                   const TimingOptions &Options, double Spent);

/// For file scope, in C or C++. One line, so that no line number moves.
constexpr std::string_view TimerDeclarations =
    "extern int amp_timer_start(void) __asm__(\"amp_timer_start\"); "
    "extern void amp_timer_stop(int *) __asm__(\"amp_timer_stop\"); ";
constexpr std::string_view TimerStatement =
    " int amp_timer __attribute__((cleanup(amp_timer_stop), unused)) = "
    "amp_timer_start();";

/// One speed-up for each candidate. Fails if the original does, or if it never
/// calls the timed function.
Expected<std::vector<SpeedUp>>
measureSpeedUps(Workspace &Space, const Build &Original,
                const std::vector<Build> &Candidates,
                const TimingOptions &Options);

} // namespace amp
