// Builds and runs a workspace's program with instrumentation.
#pragma once

#include "amp/profile/Profile.h"
#include "amp/trial/Workspace.h"

#include <span>

namespace amp {

struct ProfilerOptions {
  /// "fast", "mpfr" or "mpfr:BITS".
  std::string Shadow = "fast";
  bool ExactHistograms = false;
  /// The program prints its shadow values in place of its own.
  bool Reference = false;
  /// Files to replace.
  SourceTexts Changes;
  /// Also the count and range of each read, as profile/Reads.h finds them.
  bool RecordsReads = false;
};

/// One instrumented build, and the sum of what its runs have seen. The
/// workspace must outlive it.
class Profiler {
public:
  static Expected<Profiler> create(Workspace &Space,
                                   const ProfilerOptions &Options);

  /// Runs a command and merges what it saw into the profile, also if it
  /// crashes. As for any run, a crash or a hang is a value.
  Expected<Results> run(const RunOptions &Run);
  /// As `run`, but leaves the profile as it is.
  Expected<Results> runUnrecorded(const RunOptions &Run);

  /// Changes `ProfilerOptions::Reference` for the runs to come.
  void printShadows(bool Reference);

  const Profile &profile() const;
  const Build &build() const;

  struct State;

private:
  explicit Profiler(std::shared_ptr<State> Shared)
      : Shared(std::move(Shared)) {}
  std::shared_ptr<State> Shared;
};

/// What a site does to its doubles.
enum class Switch : uint8_t {
  Round = 1, ///< To float; an operation rounds its operands and its result.
  Disturb, ///< Times 1 + d, for a hash d of the value, up to float's round-off.
  Shake,   ///< The same with d up to a sixteenth, which any result must show.
};

/// By the id that each read, call result or operation has as a load.
using Switches = std::map<SiteId, Switch>;

/// One build without shadows, whose sites are switched when it runs. It shows
/// what a candidate in float would print, without compiling that.
class Perturber {
public:
  static Expected<Perturber> create(Workspace &Space);

  Expected<Results> run(const RunOptions &Run, const Switches &Switched);

private:
  explicit Perturber(std::shared_ptr<Profiler::State> Shared)
      : Shared(std::move(Shared)) {}
  std::shared_ptr<Profiler::State> Shared;
};

} // namespace amp
