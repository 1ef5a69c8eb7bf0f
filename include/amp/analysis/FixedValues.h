// Finds what is computed from constants alone, and so is the same whatever the
// input. It ignores the order of statements, and errs toward "no".
#pragma once

#include "amp/analysis/Groups.h"

namespace amp {

class FixedValues {
public:
  FixedValues(const Program &P, const Uses &Links, const Groups &Tied)
      : P(P), Links(Links), Tied(Tied) {}

  bool isFixed(Id<Group> Reals);

private:
  bool isFixed(Id<Decl> Integer);
  bool isFixed(Id<Expr> Value);
  bool storesFixed(Id<Expr> Node, Id<Expr> Value) {
    return Value && P.Exprs[Node].Op == Operator::None && isFixed(Value);
  }

  const Program &P;
  const Uses &Links;
  const Groups &Tied;
  /// False while they are being found: what feeds on itself counts a loop.
  std::map<Id<Group>, bool> OfGroup;
  std::map<Id<Decl>, bool> OfInteger;
};

} // namespace amp
