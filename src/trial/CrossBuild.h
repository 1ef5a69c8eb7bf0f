// Builds for a target by repeating what the host's build compiled and linked.
// The host's build makes the generated files and the folders; each of its
// executables then gives way to a script that runs the target's image.
#pragma once

#include "Capture.h"
#include "Toolchain.h"
#include "Tree.h"

namespace amp {

/// What the first build for the host left.
struct HostBuild {
  std::vector<ShimRecord> Records;
  Snapshot AsBuilt;
  /// By name from the root.
  Words Written;
};

struct CrossBuilder {
  Toolchain Tools;
  HostBuild First;
  /// The programs and library members that the first cross-build could not
  /// make.
  /// They matter only if a run or a link needs them; all else must build again.
  std::optional<std::map<Path, std::string>> HostOnly;
};

/// For the tree at the root, which the host's records describe. Gives the
/// records of the units that went into a program, and completes `Made` but for
/// its units.
Expected<std::vector<ShimRecord>>
crossCompile(Workspace::State &Space, const std::vector<ShimRecord> &Host,
             const std::vector<std::string> &Written, Build &Made);

} // namespace amp
