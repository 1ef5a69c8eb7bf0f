// How a shim comes by an object: from this tune's cache, from that of earlier
// ones, or from the compiler.
#pragma once

#include "Capture.h"
#include "ObjectCache.h"

namespace amp {

/// Gives the exit status. Standard error goes to the file, if one is named.
Expected<int> execute(const Path &Compiler, const Words &Arguments,
                      const Path &Errors = {});

/// A folder that only this process uses.
Path ownFolder(const ScratchLayout &Where);

/// Runs the compiler, and reads `depfile` in `ownFolder`.
Expected<int> produce(const ScratchLayout &Where, const Path &Compiler,
                      const Words &Arguments, CompileProducts &Products);

/// `Command` is a unit's own, without its stage and its outputs.
Expected<int> compileCached(const ScratchLayout &Where, const Path &Compiler,
                            const Words &Command, const Path &Object,
                            CompileProducts &Products);

unsigned compilersAtOnce();

/// Compiles on all cores what the build is about to ask for. That changes no
/// file of the tree, so it is safe whatever the build's rules leave unsaid.
void compileAhead(const ScratchLayout &Where, std::vector<CompiledUnit> Units);

} // namespace amp
