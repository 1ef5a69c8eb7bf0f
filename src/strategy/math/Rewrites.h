// The rewrites other than lanes. Each fails, with the reason, where its pattern
// is not found or not safe.
#pragma once

#include "Calls.h"

namespace amp::math {

// Outer.cpp
/// Runs an outer loop's trips side by side, where its inner loops walk down
/// columns or wait for their own results. It reorders no arithmetic.
Expected<Change> sideBySide(const Code &C, Id<Stmt> Loop,
                            llvm::ArrayRef<Rewrite> InPlace);

// InPlace.cpp
/// A fitted function, or products for a power.
Expected<Change> inlined(const Code &C, Id<Expr> Call, Fits Fitted);
/// `x / 9.0` becomes `x * (1.0 / 9.0)`.
Expected<Change> multiplied(const Code &C, Id<Expr> Division);
/// Adds last what the trip before has stored.
Expected<Change> withShorterChains(const Code &C, Id<Stmt> Loop);
/// Puts a macro before the function that holds a loop.
Expected<Change> withAttribute(const Code &C, Id<Stmt> Loop,
                               const std::string &Macro);

constexpr const char *VectoriseMacro = "AMP_VECTORISE",
                     *Avx2Macro = "AMP_ALSO_FOR_AVX2";

// Accuracy.cpp
/// `log1p`, `expm1`, `hypot` or `fma`, for what is written without them.
Expected<Change> mended(const Code &C, Id<Expr> Node);
/// Carries the round-off of `sum += x` through the loops around it.
Expected<Change> compensated(const Code &C, Id<Expr> Store);

} // namespace amp::math
