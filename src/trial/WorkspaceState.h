// The insides of a workspace, which building and running share.
#pragma once

#include "Capture.h"
#include "Cleanup.h"
#include "Copy.h"
#include "CrossBuild.h"
#include "Slurm.h"
#include "amp/trial/Workspace.h"

namespace amp {

struct Workspace::State {
  State(WorkspaceOptions Options, ScratchLayout Where, const Path &Alias)
      : Options(std::move(Options)), Where(Where), Paths(Where, Alias) {}
  State(const State &) = delete;
  static Expected<std::shared_ptr<State>>
  create(const WorkspaceOptions &Options, unsigned Lane);
  ~State() { removeScratchFolder(Where.Scratch); }

  /// A command of the user's, to be run at the root.
  Expected<ShellCommand> commandFor(const std::string &Line);
  /// Runs it under the timeout, unless it has a limit of its own.
  Expected<Exit> execute(ShellCommand What) const;
  /// The same in one of those jobs, if any. Nothing if the job was lost.
  Expected<std::optional<Exit>> execute(ShellCommand What, SlurmJobs *In) const;
  /// Runs it with its compilers captured, into fresh records.
  Expected<Exit> executeCaptured(const std::string &Line,
                                 const BuildOptions &Wanted);
  /// Puts an entry of the pristine tree under the root.
  Error fetch(const std::string &Name, const FileState &Wanted) const;
  /// Moves the large files that are unchanged from the root to the pristine
  /// tree.
  Words takeBack() const;
  /// Moves the active build, if there is one, away from the root.
  Error parkActive();
  /// Fails if a command has written to the user's tree or beside the root.
  Error checkContained(std::string_view Activity) const;

  WorkspaceOptions Options;
  ScratchLayout Where;
  Redirector Paths;
  Environment Variables;
  std::string PathWithShims;
  Snapshot UserFiles;
  /// What each build starts from.
  Snapshot Pristine;
  /// Its large files, of which there is one copy, in the active build or in the
  /// pristine tree. One that a command has changed is copied again.
  std::set<std::string> Movable;
  /// The files that any build has written.
  std::set<std::string> Generated;
  /// The compiles of the first build, which the others will repeat.
  std::vector<CompiledUnit> Compiles;
  /// Unless the target is the host, or the user builds for it.
  std::optional<CrossBuilder> Cross;
  /// Of the first lane alone.
  std::vector<Workspace> OtherLanes;
  /// Of the other lanes: the first one's scratch folder.
  Path FirstScratch;
  /// Null without Slurm. All lanes share it.
  std::shared_ptr<SlurmJobs> Slurm;
  bool HasBuilt = false;
  unsigned BuildCount = 0;
  BuildTree *Active = nullptr;
};

class BuildTree {
public:
  explicit BuildTree(std::shared_ptr<Workspace::State> Owner);
  BuildTree(const BuildTree &) = delete;
  ~BuildTree();

  Path parked() const { return Folder / "tree"; }
  /// The copy of a file that the build wrote, by its absolute name.
  Path saved(const Path &File) const {
    return Folder / "saved" / File.relative_path();
  }

  std::shared_ptr<Workspace::State> Owner;
  Path Folder;
  /// Empty for a plain build.
  std::string Stamp;
  Snapshot AsBuilt;
  /// While it is parked, the files that it has handed on.
  Words TakenBack;
  /// What `runAhead` has kept.
  std::map<std::pair<std::string, RunMode>, Results> RunAhead;
};

/// Advice for a command that ran into our read-only mounts; mostly empty.
std::string adviceOnLog(std::string_view Log);

} // namespace amp
