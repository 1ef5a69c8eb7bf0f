// One run of the build, and the steps that one for a target shares with it.
#pragma once

#include "WorkspaceState.h"

namespace amp {

using SharedState = std::shared_ptr<Workspace::State>;

struct BuildAttempt {
  Build Made;
  /// What the build and the changes wrote, by name from the root.
  std::vector<std::string> Written;
  std::set<Path> LinkInputs;
  std::vector<ShimRecord> Records;
};

Error writeChanges(const Path &Root, const SourceTexts &Changes);

/// The digests of the objects that went into shared libraries.
std::set<std::string> sharedObjectsOf(const std::vector<ShimRecord> &Records);

void gatherUnits(const Path &Root, const std::vector<ShimRecord> &Records,
                 Build &Made);

Error checkRecords(const std::vector<ShimRecord> &Records);

/// Makes the root free for a new build.
Expected<std::shared_ptr<BuildTree>> startTree(const SharedState &Space);

void stamp(BuildTree &Tree);

/// From these copies the tree is put back after a run.
Error saveProducts(const Path &Root, const BuildAttempt &Result);

Expected<BuildAttempt> attempt(const SharedState &Space, const Snapshot &Files,
                               const BuildOptions &Options);

Error rememberHostBuild(Workspace::State &Space, const BuildAttempt &First);

/// The patch as it is must also build for the host. Other candidates do
/// without that, where they can.
Expected<BuildAttempt> attemptForTarget(const SharedState &Space,
                                        BuildOptions Options);

} // namespace amp
