// Runs an innermost loop in blocks that the compiler vectorises.
#pragma once

#include "VectorLoop.h"

namespace amp::math {

enum class Summing : uint8_t {
  InOrder,
  Split,
  /// In pairs within a block, and compensated across them. Calls and divisions
  /// stay as they are.
  Accurately,
};

Expected<Change> inLanes(const Code &C, const VectorLoop &Loop, Summing How,
                         Fits Fitted, llvm::ArrayRef<Rewrite> InPlace);

} // namespace amp::math
