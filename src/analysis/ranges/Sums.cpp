// Counts the trips of loops, and bounds the sums that grow in them. Widening
// alone would let each sum run to infinity.
#include "Equations.h"

#include <cfloat>

namespace amp::ranges {
namespace {

const Type Double = realType(Format::Double);

Range plus(const Range &A, const Range &B) {
  return applied(Operator::Add, A, B, Double);
}

Range orZero(const Range &R) { return join(R, Range::exactly(0)); }

/// The parts of `a, b`.
void addParts(const Program &P, Id<Expr> Root, std::vector<Id<Expr>> &Parts) {
  if (!Root)
    return;
  if (P.Exprs[Root].Op != Operator::Comma)
    return Parts.push_back(Root);
  for (Id<Expr> Operand : P.Exprs[Root].Operands)
    addParts(P, Operand, Parts);
}

/// The expressions that each full trip evaluates once.
std::vector<Id<Expr>> stepsOf(const Program &P, const Stmt &Loop) {
  std::vector<Id<Expr>> Steps;
  addParts(P, Loop.Step, Steps);
  if (Loop.Children.empty())
    return Steps;
  bool Skips = holds(P, Loop.Children[0], StmtKind::Continue);
  const Stmt &Body = P.Stmts[Loop.Children[0]];
  if (!Skips && Body.Kind == StmtKind::Block)
    for (Id<Stmt> Child : Body.Children)
      if (Child && P.Stmts[Child].Kind == StmtKind::Expression)
        addParts(P, P.Stmts[Child].Value, Steps);
  return Steps;
}

/// Whether the condition holds the variable against a bound.
bool isBounded(const Program &P, Id<Expr> Condition, Id<Decl> Variable) {
  const Expr &E = P.Exprs[Condition];
  return llvm::any_of(E.Operands, [&](Id<Expr> Operand) {
    return E.Op == Operator::And ? isBounded(P, Operand, Variable)
                                 : E.isComparison() && E.Op < Operator::Equal &&
                                       P.Exprs[Operand].Referenced == Variable;
  });
}

} // namespace

std::optional<Equations::Counter> Equations::counterOf(const Stmt &Loop) {
  if (!Loop.Value)
    return {};
  for (Id<Expr> Step : stepsOf(P, Loop)) {
    const Expr &E = P.Exprs[Step];
    if (E.Kind != ExprKind::Assign ||
        (E.Op != Operator::Add && E.Op != Operator::Subtract))
      continue;
    const Type &By = P.Exprs[E.Operands.back()].Ty;
    auto Slot = slotOf(E.Operands[0]);
    if (!Slot || E.Ty.Bits < 8 || !By.Bits ||
        !isBounded(P, Loop.Value, Followed[*Slot]))
      continue;
    unsigned Writes = 0;
    auto Count = [&](Id<Expr> Each) {
      Writes += variableStoredBy(P, P.Exprs[Each]) == Followed[*Slot];
      return true;
    };
    walk(P, Loop.Value, Count);
    walk(P, Loop.Step, Count);
    for (Id<Stmt> Child : Loop.Children)
      forEachExpr(P, Child, Count);
    if (Writes != 1)
      continue;
    // C leaves its overflow undefined, and compilers rely on that in loops.
    if (Type Common = commonType(E.Ty, By);
        Common.IsSigned && Common.Bits == E.Ty.Bits)
      Saturating.insert(Step);
    return Counter{*Slot, Step};
  }
  return {};
}

/// A counter that keeps its direction has another value at each entry.
Node *Equations::tripsOf(const Counter &Counts, Node *AtEntry) {
  const Expr &E = P.Exprs[Counts.Step];
  Id<Expr> By = valueStoredBy(E);
  bool MayWrap = !Saturating.contains(Counts.Step);
  return G.add({AtEntry, By ? OfExpr[By].back() : One}, [Op = E.Op, Ty = E.Ty,
                                                         MayWrap](auto X) {
    if (X[0].isEmpty() || X[1].isEmpty())
      return Range::between(0, !X[0].isEmpty());
    Range Next = applied(Op, X[0], X[1], Double);
    Next.MayBeNegativeZero = false;
    if (X[1].hasZero() || !X[0].isFinite() || !X[1].isFinite() ||
        (MayWrap && converted(Next, Ty) != Next))
      return Range::between(0, Range::Infinity);
    Range Width = applied(Operator::Subtract, X[0], X[0], Double);
    Range Steps = applied(Operator::Divide, Width, X[1], Double);
    return Range::between(0, plus(Range::exactly(std::floor(Steps.magnitude())),
                                  Range::exactly(1))
                                 .Max);
  });
}

/// How far a value may lie from that which the variable had at a loop's head.
/// Gains and losses do not cancel, so the result also bounds each partial sum.
std::optional<Equations::Drift>
Equations::trace(Node *Value, Node *Head, const Type &Ty,
                 std::map<Node *, std::optional<Drift>> &Traced) {
  if (Value == Head || Value == Nothing)
    return Drift{Head, Zero, Zero};
  if (Value->Index < Head->Index)
    return {};
  auto [Known, IsNew] = Traced.try_emplace(Value);
  if (!IsNew)
    return Known->second;
  std::optional<Drift> &Found = Known->second;
  auto Continue = [&](Node *From, Node *By, Node *Roundings, bool Subtracts) {
    if (auto Before = trace(From, Head, Ty, Traced))
      Found = {Head,
               G.add({Before->By, By},
                     [Subtracts](auto X) {
                       return applied(Subtracts ? Operator::Subtract
                                                : Operator::Add,
                                      X[0], orZero(X[1]), Double);
                     }),
               G.add({Before->Roundings, Roundings},
                     [](auto X) { return plus(X[0], X[1]); })};
    return Found;
  };
  if (auto Inner = Drifts.find(Value); Inner != Drifts.end())
    return Continue(Inner->second.From, Inner->second.By,
                    Inner->second.Roundings, false);

  auto Step = Derivations.find(Value);
  if (Step == Derivations.end())
    return {};
  auto [How, Computed] = Step->second;
  // Integers may wrap in a type that is no narrower: the result is the same.
  if (isNumber(Computed) &&
      (Computed.isReal() != Ty.isReal() || Computed.Real < Ty.Real ||
       Computed.Bits < Ty.Bits))
    return {};
  llvm::ArrayRef<Node *> From = Value->Inputs;
  if (How == Derivation::Copy)
    return isNumber(Computed) ? Continue(From[0], Zero, One, false)
                              : Found = trace(From[0], Head, Ty, Traced);
  if (How == Derivation::Merge) {
    auto A = trace(From[0], Head, Ty, Traced);
    auto B = A ? trace(From[1], Head, Ty, Traced) : A;
    if (B)
      Found = {Head, G.add({A->By, B->By}),
               G.add({A->Roundings, B->Roundings})};
    return Found;
  }
  if (Continue(From[0], From[1], One, How == Derivation::Subtract) ||
      How == Derivation::Subtract)
    return Found;
  return Continue(From[1], From[0], One, false);
}

Node *Equations::boundOf(Node *Head, Node *Start, Node *Back, Node *Trips,
                         const Type &Ty) {
  std::map<Node *, std::optional<Drift>> Traced;
  std::optional<Drift> Once = trace(Back, Head, Ty, Traced);
  if (!Once || Ty.Bits == 1)
    return Anything;
  auto Repeat = [&](Node *Each) {
    return G.add({Each, Trips}, [](auto X) {
      Range All =
          applied(Operator::Multiply, orZero(X[0]), orZero(X[1]), Double);
      All.MayBeNaN = X[0].MayBeNaN;
      return All;
    });
  };
  Drift All = Drifts[Head] = {Start, Repeat(Once->By), Repeat(Once->Roundings)};
  return G.add({Start, All.By, All.Roundings}, [Ty](auto X) {
    if (X[0].isEmpty())
      return Range::none();
    if (!Ty.isReal())
      return converted(plus(meet(X[0], Range::of(Ty)), X[1]), Ty);
    // Each rounding adds at most one unit in the last place.
    bool IsFloat = Ty.Real == Format::Float;
    double Roundings = orZero(X[2]).Max;
    double Slack = Roundings * (IsFloat ? FLT_TRUE_MIN : DBL_TRUE_MIN);
    double Growth = std::exp(Roundings * (IsFloat ? FLT_EPSILON : DBL_EPSILON));
    Range Sum = plus(plus(orZero(X[0]), X[1]), Range::between(-Slack, Slack));
    Sum = converted(applied(Operator::Multiply, Sum,
                            Range::between(1, Growth * (1 + 4 * DBL_EPSILON)),
                            Double),
                    Ty);
    Sum.MayBeNaN = !Sum.isFinite();
    Sum.MayBeNegativeZero = true;
    return Sum;
  });
}

} // namespace amp::ranges
