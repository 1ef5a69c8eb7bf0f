// Carries changed formats through expressions.
//
//   double y = 0.5 * sqrt(x);   ->   float y = 0.5f * sqrtf(x);
//
// Each expression is read bottom-up for the format that its variables lean to,
// and then settled top-down. Settling returns the format that the compiler
// will really give it, so the model stays true where an edit is not possible.
// Text that several nodes share, as a macro's body is, gets an edit only if
// all of them want it; otherwise it is frozen and the pass starts again.
#pragma once

#include "Decisions.h"

namespace amp::precision {

/// A format, and whether the decisions are the reason for it. Constants and
/// integers lean to none: they take that of what is around them.
struct Lean {
  Format Real = Format::None;
  bool IsNew = false;
};

inline Format formatBefore(const Expr &E) {
  return E.Computed != Format::None ? E.Computed : E.Ty.Real;
}

/// The first operand that is a term of the result, as a condition is not.
inline size_t firstTermOf(const Expr &E) {
  return E.Kind == ExprKind::Conditional || E.Op == Operator::Comma;
}

class Retyper {
public:
  Retyper(const Program &Before, const Uses &Links, const Groups &Tied,
          const Decisions &Made, const std::set<Span> &Frozen, Program &After)
      : Before(Before), Links(Links), Tied(Tied), Made(Made), Frozen(Frozen),
        After(After), Leans(Before.Exprs), Wraps(Before.Exprs) {}

  void run();
  /// The shared texts for which two nodes want different edits.
  std::set<Span> conflicts() const;

  std::map<Id<Spelling>, Format> Casts;
  /// An argument that no cast can reach, though it picks an overload or a type.
  Id<Expr> Unreachable;

private:
  bool isFreeCast(const Expr &E) const;
  bool isEditable(const Span &Text) const {
    return Text && !Frozen.contains(Text);
  }
  Lean leanOf(Id<Expr> Node);
  Lean findLean(Id<Expr> Node);
  Lean leanOfTerms(const Expr &E);

  Lean leanOfMixedCall(Id<Expr> Node);

  bool isPromoted(Id<Expr> Node, Lean Around);
  Format settle(Id<Expr> Node, Lean Around = {});
  Format settleArithmetic(Id<Expr> Node, Lean Around);
  Format settleMathCall(Id<Expr> Node, Lean Target);
  void settleMixedCall(Id<Expr> Node);
  Format settleCast(Id<Expr> Node, Lean Around);
  bool isFloatFold(const Expr &E) const {
    return Before.roleOf(E) == Role::Reduce && E.Ty.isReal() &&
           E.Ty.Real == Format::Float;
  }
  Format settleFold(Id<Expr> Node, Lean Around);
  void settleCompound(Id<Expr> Node);
  void settleOthers(Id<Expr> Node);
  void store(Id<Expr> Node, size_t Position, Lean Target, bool IsExact);
  bool rewriteLiteral(Id<Expr> Node, Format Real);
  bool convert(Id<Expr> Node, size_t Position, Format Real);
  Format actual(Id<Expr> Node, size_t Position) const {
    const Type &Ty = After.Exprs[After.Exprs[Node].Operands[Position]].Ty;
    return Ty.isReal() ? Ty.Real : Format::None;
  }
  Format widest(Id<Expr> Node) const;
  Lean storageOf(Id<Expr> Node, Format Was) const;

  const Program &Before;
  const Uses &Links;
  const Groups &Tied;
  const Decisions &Made;
  const std::set<Span> &Frozen;
  Program &After;
  Table<Expr, std::optional<Lean>> Leans;
  Table<Expr, Format> Wraps;
};

} // namespace amp::precision
