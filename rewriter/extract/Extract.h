#pragma once

#include "amp/model/Program.h"
#include "amp/trial/Compilation.h"

namespace amp {

/// Says whether a patch may change a file, which is named from the root.
using Patchable = llvm::function_ref<bool(const std::string &)>;

/// Parses the units of the built tree at `Root` into one model. It holds all
/// their code but the system's headers.
Expected<Program> extractProgram(const std::vector<Compilation> &Units,
                                 const Path &Root, Patchable MayChange);

} // namespace amp
