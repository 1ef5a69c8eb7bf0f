// The choices of this strategy, as a plan spells them. docs/math.md lists them.
#pragma once

#include "Code.h"
#include "amp/strategy/math/Functions.h"
#include "amp/strategy/math/Math.h"

namespace amp::math {

enum class Action : uint8_t {
  // Of a site.
  Fit,
  Inline,
  Reciprocal,
  Mend,
  Compensate,
  // Of a loop.
  Reorder,
  Outer,
  Lanes,
  Split,
  Pairwise,
  Vectorise,
  Avx2,
};

constexpr std::string_view ActionNames[] = {
    "fit",   "inline", "reciprocal", "mend",     "compensate", "reorder",
    "outer", "lanes",  "split",      "pairwise", "vectorise",  "avx2"};

/// A store has the site of the sum that it stores.
inline std::string subjectOf(const Code &C, Id<Expr> Node) {
  const Expr &E = C.P.Exprs[Node];
  bool IsPlainStore = E.Kind == ExprKind::Assign && E.Op == Operator::None;
  return fmt::format(
      "{:016x}", IsPlainStore ? C.P.Exprs[C.operand(Node, 1)].Site : E.Site);
}

inline std::string subjectOf(const Code &C, Id<Stmt> Loop) {
  return C.P.locate(C.P.Stmts[Loop].Whole).str();
}

inline Choice choiceOf(Action Taken, std::string Subject) {
  return {std::string(Name), std::string(ActionNames[size_t(Taken)]),
          std::move(Subject)};
}

} // namespace amp::math
