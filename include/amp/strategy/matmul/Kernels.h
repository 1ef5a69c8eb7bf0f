// The library of matrix-multiply kernels that a patch calls, and its tuning.
// docs/matmul-kernels.md describes the C interface.
#pragma once

#include "amp/trial/Compilation.h"

namespace amp::matmul {

/// The result of a short search around the model's choice, with the compiler
/// and flags of the unit, as one line of text. It is kept in the user's cache.
Expected<std::string> tuningFor(const Compilation &Unit);

/// The model's choice for this machine. It compiles and times nothing.
std::string modelTuning();

/// All three formats, for `SupportHeader::Library`. The text depends on the
/// line alone.
Expected<std::string> kernelLibrary(std::string_view Tuning);

} // namespace amp::matmul
