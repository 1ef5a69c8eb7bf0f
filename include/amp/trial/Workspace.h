// Builds and runs the user's program in a scratch copy of their tree.
//
// Every build happens at one path, `root()`, so that `__FILE__`, run paths and
// cache keys are the same for all candidates. A finished build is parked
// elsewhere by renaming, and is swapped in when it is to run.
#pragma once

#include "amp/trial/Cache.h"
#include "amp/trial/Compilation.h"
#include "amp/trial/Results.h"
#include "amp/trial/Warnings.h"

#include <functional>
#include <memory>

namespace amp {

struct Target;

struct WorkspaceOptions {
  Path Directory; ///< The user's tree, as they named it.
  std::string BuildCommand;
  /// Not copied, and free to change meanwhile: the output folder.
  std::vector<Path> Excluded;
  /// Also shield the user's tree by mounts, where the kernel allows it.
  bool UseMounts = true;
  /// Seconds for each build, and each run that has no limit of its own; 0 for
  /// no limit.
  double Timeout = 0;
  /// For the cache that outlasts the workspace; empty for none. It is excluded.
  Path CacheFolder;
  /// Null for the host. It must outlive the workspace.
  const Target *Machine = nullptr;
  /// How many commands `forEach` runs at once.
  unsigned Jobs = 1;
  /// If given, runs go to Slurm, whose nodes see the scratch folder in here.
  Path SlurmFolder;
  std::string SbatchOptions;
};

enum class BuildMode : uint8_t {
  Harness,      ///< Links the harness library.
  Plain,        ///< Links nothing of ours.
  Instrumented, ///< As `Harness`, and compiles what the `Instrumenter` gives.
};

struct BuildOptions {
  /// Files to replace or add.
  SourceTexts Changes;
  BuildMode Mode = BuildMode::Harness;
  /// For the `Instrumenter`.
  std::string Settings;
  /// Appended to each link of an executable or shared library.
  std::vector<std::string> LinkArguments;
  /// Appended to each compile of a unit; no part of `Compilation::Flags`.
  std::vector<std::string> CompileArguments;
  /// For the workspace's target, if it has one, and not for the host.
  bool ForTarget = false;
};

class BuildTree;

/// Copies share one tree, which is freed with the last of them.
struct Build {
  /// Why the build failed, with the end of its log; empty if it did not.
  std::string Failure;
  /// Also those whose source lies outside the root, as in `../common/x.c`.
  std::vector<Compilation> Units;
  /// Files under the root are named from there.
  std::vector<Warning> Warnings;
  /// The executables and shared libraries that were linked.
  std::vector<Path> Binaries;
  double Seconds = 0;
  std::shared_ptr<BuildTree> Tree;
  /// Names what its compilers were given and what they made.
  std::string Fingerprint;
  /// What it runs on; null for the host.
  const Target *Machine = nullptr;
  /// On a target, the bytes of code and constants in its programs.
  uint64_t CodeSize = 0;

  bool succeeded() const { return Failure.empty(); }
};

enum class RunMode : uint8_t {
  Accuracy,   ///< The clock is fixed, and reals are printed in full.
  OtherClock, ///< As `Accuracy`, but the clock runs at another rate.
  AsIs,       ///< Real clock, and the program's own formats.
  Timing,     ///< As `AsIs`, but the output is discarded.
  Tool,       ///< As `AsIs`, but it need not start the program.
};

struct RunOptions {
  std::string Command;
  /// A plain build has no harness, so it always runs as it is.
  RunMode Mode = RunMode::Accuracy;
  /// In seconds; 0 for the workspace's timeout.
  double TimeLimit = 0;
  Environment Variables;
  /// Stand in, in order, for what the program gives to `srand` and its kin.
  std::vector<std::string> Seeds;
  /// A folder that the run adds files to, and that it must find empty.
  Path Emptied;
};

/// Use it from one thread. The scratch folder goes with the workspace and its
/// builds, or with the process, however that ends.
class Workspace {
public:
  static Expected<Workspace> create(const WorkspaceOptions &Options);

  /// Where the active build stands. Canonical.
  Path root() const;
  /// The user's tree. Canonical.
  const Path &directory() const;
  /// A folder outside the root for the caller's own files, such as profiles.
  Path spareFolder() const;
  Cache cache() const;
  /// Names all that builds and runs start from: the tree's contents and place,
  /// the build command, the environment, and this program.
  std::string fingerprint() const;
  /// Whether a file, named from the root, is a regular file of the user's tree
  /// that no build has written. Only those can be patched.
  bool isUserFile(const std::string &Name) const;

  /// Builds the pristine tree with the changes, and makes it the active build.
  /// A build that fails is a value. An error means that no build can be
  /// trusted: nothing was captured, or it reached outside the copy.
  Expected<Build> build(const BuildOptions &Options = {});
  /// As `build`, for one that has to succeed: a failure is an error.
  Expected<Build> requireBuild(const BuildOptions &Options = {});

  /// Puts the build's tree at `root()`.
  Error activate(const Build &Which);

  /// Activates the build, runs the command at the root, and puts the tree back
  /// as the build left it. A crash or a hang is a value. It is an error if a
  /// run succeeds that did not use this build's binaries.
  Expected<Results> run(const Build &Which, const RunOptions &Options);
  /// Keeps the results for the next `run` of that command in that mode.
  Expected<Results> runAhead(const Build &Which, const RunOptions &Options);

  /// The number of lanes: this workspace, and others with copies of their own.
  /// Any of them can run a build, which stays in the lane that made it.
  size_t lanes() const;
  /// Does the job for each index, in lane `Index % lanes()`, and all lanes at
  /// once. A job may use its own lane alone.
  Error forEach(size_t Count,
                llvm::function_ref<Error(Workspace &Lane, size_t Index)> Job);

  /// Fails if the lanes would all make one file of that build.
  Error checkFitsLanes(const Build &Built) const;

  /// Has the listener told when runs wait for Slurm, or are repeated.
  void tellOfSlurm(std::function<void(const std::string &)> Listener);
  /// The Slurm job of the last run; empty without Slurm.
  std::string lastJob() const;
  /// The time that has gone by in Slurm's queue.
  double queuedSeconds() const;

  /// Fails if the user's tree has changed. Builds and all but timing runs
  /// check this themselves.
  Error checkUntouched() const;

  struct State;

private:
  explicit Workspace(std::shared_ptr<State> Shared)
      : Shared(std::move(Shared)) {}
  std::shared_ptr<State> Shared;
};

} // namespace amp
