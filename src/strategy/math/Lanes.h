// Runs an innermost loop in blocks that the compiler vectorises.
#pragma once

#include "Helpers.h"
#include "Reductions.h"

namespace amp::math {

/// A loop whose trips are independent, but for reductions and overlap.
struct VectorLoop {
  Body Trip;
  std::vector<Reduction> Reductions;
  HelperFacts Helpers;
  /// Those whose divisors never change.
  std::vector<Id<Expr>> Divisions;
  /// Of the body, without those divisors.
  std::vector<Id<Expr>> Nodes;
  /// Of libm, by the body and its helpers.
  std::vector<MathCall> Calls;

  bool has(CallKind Kind) const {
    return llvm::any_of(
        Calls, [&](const MathCall &Each) { return Each.Kind == Kind; });
  }
  bool takesNaN() const {
    return llvm::any_of(Reductions, std::mem_fn(&Reduction::TakesNaN));
  }
  bool has(Fold Kind) const {
    return llvm::any_of(
        Reductions, [&](const Reduction &Each) { return Each.Kind == Kind; });
  }
};

Expected<VectorLoop> vectorLoopOf(const Code &C, Id<Stmt> Loop);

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
