// What a run left for its reader.
#pragma once

#include "amp/trial/Process.h"

namespace amp {

/// Bytes by the name of their stream: "stdout", "stderr", or the path from the
/// root of a file that the run created or changed.
using Outputs = std::map<std::string, std::string>;

struct Results {
  Exit Ending;
  Outputs Streams;
  /// The real time spent in the timed function, if it was called.
  std::optional<double> TimerSeconds;
  /// Whether the program read the fixed clock.
  bool ReadClock = false;
  /// What it gave to `srand` and its kin.
  std::vector<std::string> Seeds;
  /// On a target, the executed instructions: all, and the timed function's.
  std::optional<double> Cost, TimedCost;
};

/// After how many seconds a candidate is taken to hang.
inline double hangLimit(double OriginalSeconds) {
  return 2 + 10 * OriginalSeconds;
}

/// Says how a run ended, and quotes the end of what it printed.
std::string describeFailure(const Results &Run);

} // namespace amp
