// Loops whose trips are known when they start. analysis/Terms.h gives their
// bounds and indices as polynomials.
#pragma once

#include "amp/analysis/Effects.h"
#include "amp/support/Error.h"

namespace amp {

/// `for (Counter = Start; Counter Test Limit; Counter += Step) Body`.
struct CountedLoop {
  Id<Stmt> Whole, Body;
  Id<Decl> Counter;
  Id<Expr> Start, Limit;
  Operator Test = Operator::Less;
  int64_t Step = 1;
  /// Of all of it, the head too.
  Effects Does;
};

/// Whether it is the block that a `for` or a `while` stands for.
bool isLoop(const Program &P, Id<Stmt> Whole);

/// Proves that nothing but the step changes the counter, nothing changes the
/// limit, nothing jumps out, and the counter reaches the limit without
/// wrapping. `continue` is allowed. Otherwise the failure says why not.
Expected<CountedLoop>
countedLoopOf(const Program &P, const EffectAnalysis &Effect, Id<Stmt> Whole);

} // namespace amp
