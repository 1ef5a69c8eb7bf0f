// Whether the trips of an innermost loop can run side by side.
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

} // namespace amp::math
