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

/// One build without shadows, in which chosen reads of doubles are disturbed
/// as rounding to float might disturb them.
class Perturber {
public:
  static Expected<Perturber> create(Workspace &Space);

  /// Each of the load sites gives its value times 1 + d, where d is a fixed
  /// hash of the value's bits and |d| <= 2^-24.
  Expected<Results> run(const RunOptions &Run, std::span<const SiteId> Loads);

private:
  explicit Perturber(std::shared_ptr<Profiler::State> Shared)
      : Shared(std::move(Shared)) {}
  std::shared_ptr<Profiler::State> Shared;
};

} // namespace amp
