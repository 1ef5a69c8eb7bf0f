// The project's own functions that a loop calls. Each gets an inline copy, in
// which libm's calls note their misses.
//
//   double f(double x) { return x * exp(x); }
//   AMP_MATH_INLINE double amp_lane_f(amp_misses *amp_out, double x) {
//     return x * amp_exp_1_lane(x, amp_out);
//   }
#pragma once

#include "Calls.h"

namespace amp::math {

/// What an argument lends to the callee, by a reference or its address.
Id<Expr> placeLentBy(const Code &C, Id<Expr> Argument);

/// All that some calls of pure functions run.
struct HelperFacts {
  std::vector<Id<Expr>> Nodes;
  bool HasConditions = false;
  /// It reads reals that are neither lent to it, nor constant, nor scalars.
  bool ReadsMemory = false;
  /// The global scalars that it reads.
  std::set<Id<Decl>> Globals;
  /// It has a loop whose length is not written, or an array that must stay in
  /// memory.
  bool Iterates = false;
};

HelperFacts factsOf(const Code &C, llvm::ArrayRef<Id<Expr>> Calls);

/// Rewrites calls for a vector loop, and copies the helpers among them.
class CallRewriter {
public:
  /// `InPlace` are the rewrites that copies have too.
  CallRewriter(const Code &C, Fits Fitted, llvm::ArrayRef<Rewrite> InPlace)
      : C(C), Fitted(Fitted), InPlace(InPlace) {}

  /// For the calls among the nodes of a statement, whose text is `Within`.
  Expected<std::vector<Rewrite>> rewrite(Id<Stmt> User,
                                         llvm::ArrayRef<Id<Expr>> Nodes,
                                         const Span &Within,
                                         const std::string &Misses);

  /// The copies.
  Change Added;

private:
  Expected<Rewrite> callCopy(Id<Stmt> User, Id<Expr> Call, const Span &Within,
                             const std::string &Misses);

  const Code &C;
  Fits Fitted;
  llvm::ArrayRef<Rewrite> InPlace;
};

} // namespace amp::math
