// What the rules that read code share.
#pragma once

#include "amp/check/Rules.h"
#include "amp/model/Uses.h"

namespace amp::check {

struct Context {
  const Program &P;
  const Excerpt &Unit;
  Uses Links;

  const Expr &operator[](Id<Expr> Node) const { return P.Exprs[Node]; }
  /// The outermost use of a macro that holds the text; null if none does.
  const MacroUse *macroAround(const Span &Text) const;
  /// For a call of libm, its name in double; else empty.
  std::string libmNameOf(const Expr &Call) const;
};

/// What a rule says of one node. Nodes can share their text, and a fix stands
/// only if all of them have it.
struct Hit {
  std::string_view Rule;
  Id<Expr> Node;
  Span At;
  std::string Text;
  Fix Mend;
};

using Hits = std::vector<Hit>;

void findDoubleDetours(const Context &Code, Hits &Found);
void findNarrowings(const Context &Code, Hits &Found);
void findCancellingForms(const Context &Code, Hits &Found);
void findProductNests(const Context &Code, Hits &Found);
void findOperatorPatterns(const Context &Code, Hits &Found);

inline bool isIn(const Expr &E, Format Real) {
  return E.Ty.isReal() && E.Ty.Real == Real;
}

/// The operands in double that the node turns into floats without a cast.
llvm::SmallVector<Id<Expr>, 2> narrowedBy(const Context &Code, const Expr &E);

} // namespace amp::check
