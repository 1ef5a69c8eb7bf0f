#pragma once

#include "amp/model/Program.h"
#include "amp/trial/Compilation.h"

namespace amp {

namespace check {
struct Excerpt;
} // namespace check

/// Says whether a patch may change a file, which is named from the root.
using Patchable = llvm::function_ref<bool(const std::string &)>;

/// Parses the units of the built tree at `Root` into one model. It holds all
/// their code but the system's headers.
Expected<Program> extractProgram(const std::vector<Compilation> &Units,
                                 const Path &Root, Patchable MayChange);

/// Parses one unit for `check`, and passes over the functions of the files that
/// are not wanted. Files go by their real, absolute paths, and `Unsaved` has
/// texts that stand in for those on disk.
Expected<check::Excerpt>
extractExcerpt(const Compilation &Unit, const SourceTexts &Unsaved,
               llvm::function_ref<bool(const std::string &)> IsWanted);

} // namespace amp
