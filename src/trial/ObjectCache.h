// Makefiles often lack header dependencies, so every build compiles every unit.
// This cache makes that cheap for the units that have not changed.
#pragma once

#include "CompilerLine.h"

namespace amp {

/// All that one compile gives.
struct CompileProducts {
  std::string Object;
  std::string Depfile;
  std::string Diagnostics;
  /// Names all that went in, the compiler too; empty if that is not known.
  std::string Identity;
};

/// False if the flags make the compiler read or write files that a depfile
/// does not name.
bool isCacheable(const Words &Flags);

/// What this command gave in the current folder, when the files that it read
/// were as they are now.
std::optional<CompileProducts> findInCache(const Path &Cache,
                                           const Words &Command);

Error addToCache(const Path &Cache, const Words &Command,
                 const CompileProducts &Products);

} // namespace amp
