// How long a search may go on, so that the whole tune keeps to its limits.
#pragma once

#include "amp/trial/Timing.h"

#include <chrono>
#include <optional>

namespace amp {

class Budget {
public:
  using Clock = std::chrono::steady_clock;
  static constexpr unsigned MostBuilds = 25;

  /// The seconds of a clean build, of the `--run` inputs, and of all inputs.
  struct Costs {
    double Build = 0, Runs = 0, Inputs = 0;
    /// On a target, one run takes the place of all rounds of timing.
    bool IsCounted = false;
  };

  /// `Queued` tells the time that has gone by in a queue, which does not count.
  Budget(
      Clock::time_point Start, std::optional<double> Given, Costs Known,
      std::function<double()> Queued = [] { return 0.0; })
      : Start(Start), Given(Given), Known(Known), Queued(std::move(Queued)) {}

  /// Whether there is time for one more trial, and then for the finalists. A
  /// search that has found nothing so far gives up sooner. One that is
  /// promising gets a few trials, however long the profile took.
  bool allows(unsigned TrialsSoFar, bool HasFound,
              bool IsPromising = true) const {
    constexpr unsigned FewestTrials = 8;
    double Finishing = Known.IsCounted ? 4 * Known.Build + 8 * Known.Inputs + 1
                       : HasFound      ? 4 * Known.Build + 24 * Known.Inputs + 6
                                       : 12 * Known.Inputs + 2;
    return TrialsSoFar < (Given || !IsPromising ? 1 : FewestTrials) ||
           elapsed() + Finishing < limit(HasFound);
  }

  /// Whether two more programs can be timed, even if nothing comes of it.
  bool hasTimeToSpare() const {
    return Known.IsCounted ||
           elapsed() + 3 * MinRepeats * Known.Runs + 3 < limit(false);
  }

  double elapsed() const {
    return std::chrono::duration<double>(Clock::now() - Start).count();
  }
  const Costs &costs() const { return Known; }

private:
  double limit(bool HasFound) const {
    return Given.value_or(std::max(30.0, 60 * (Known.Build + Known.Runs)) /
                          (HasFound ? 1 : 3)) +
           Queued();
  }

  Clock::time_point Start;
  std::optional<double> Given;
  Costs Known;
  std::function<double()> Queued;
};

} // namespace amp
