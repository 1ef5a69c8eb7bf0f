// During a build, this executable stands in for the user's compilers.
#pragma once

#include "amp/trial/Compilation.h"

#include <functional>

namespace amp {

/// What to compile in the place of a unit's source.
struct Replacement {
  std::string Text;
  /// They follow the unit's own flags.
  std::vector<std::string> ExtraFlags;
  /// Whether `Text` already holds what `-include` and `-imacros` name.
  bool HoldsForcedIncludes = false;
};

/// Called for each unit of an instrumented build, with the root of the tree
/// and `BuildOptions::Settings`. No replacement leaves the unit as it is; a
/// failure fails the build. `InSharedLibrary` is not known yet.
using Instrumenter = std::function<Expected<std::optional<Replacement>>(
    const Compilation &Unit, const Path &Root, const std::string &Settings)>;

/// Whether this process was started by a build, in a compiler's place.
bool startedAsShim();

/// Does the compiler's job, and gives its exit status.
int runShim(int Argc, char **Argv, const Instrumenter &Instrument = {});

} // namespace amp
