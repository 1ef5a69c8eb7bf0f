// What a condition tells of the variables in it, either way.
#include "Equations.h"

#include <cfloat>

namespace amp::ranges {
namespace {

Operator mirrored(Operator Comparison) {
  switch (Comparison) {
  case Operator::Less:
    return Operator::Greater;
  case Operator::LessEqual:
    return Operator::GreaterEqual;
  case Operator::Greater:
    return Operator::Less;
  case Operator::GreaterEqual:
    return Operator::LessEqual;
  default:
    return Comparison;
  }
}

/// `isnan` for `__builtin_isnan` and `std::isnan`; empty if it is no call of
/// the library.
std::string libraryNameOf(const Program &P, const Expr &E) {
  if (E.Kind != ExprKind::Call || E.Operands.empty() ||
      !P.Functions[E.Callee].Definitions.empty())
    return "";
  std::string Name =
      mathNameIn(lastNameOf(P.Functions[E.Callee].Name), Format::Double);
  return Name.starts_with("__builtin_") ? Name.substr(10) : Name;
}

} // namespace

void Equations::refine(Outcomes &Both, Id<Expr> Subject, Operator Comparison,
                       Node *Bound, const Type &Common) {
  const Expr *E = &P.Exprs[Subject];
  std::string Name = libraryNameOf(P, *E);
  bool IsSize = E->Ty.isReal() && (Name == "fabs" || Name == "abs") &&
                E->Ty.Real >= P.Exprs[E->Operands[0]].Ty.Real;
  if (IsSize)
    E = &P.Exprs[Subject = E->Operands[0]];
  if (!isNumber(E->Ty) || E->Ty.isReal() != Common.isReal() ||
      E->Ty.Real > Common.Real)
    return;

  auto Narrow = [&](Node *Value, bool Outcome) {
    Node *New = G.add({Value, Bound}, [=, Own = Range::of(E->Ty)](auto X) {
      Range Before = meet(X[0], Own);
      if (!Range::of(Common).contains(Before))
        return Before;
      if (!IsSize)
        return refined(Before, Comparison, X[1], Outcome, Common);
      Range Size = refined({0}, Comparison, X[1], Outcome, Common);
      return meet(Before, {-Size.Max, Size.Max, Size.MayBeNaN});
    });
    return derive(New, {});
  };
  if (auto Slot = slotOf(Subject)) {
    Both.True[*Slot] = Narrow(Both.True[*Slot], true);
    Both.False[*Slot] = Narrow(Both.False[*Slot], false);
  } else if (E->IsRead) {
    Node *Value = OfExpr[Subject].back();
    Learned.push_back({Subject, Narrow(Value, true), Narrow(Value, false)});
  }
}

Equations::Outcomes Equations::compare(const Expr &E) {
  Id<Expr> Left = E.Operands[0], Right = E.Operands[1];
  unsigned Before = Stores;
  Node *A = value(Left), *B = value(Right);
  Outcomes Both{Now, Now};
  const Type &OfLeft = P.Exprs[Left].Ty, &OfRight = P.Exprs[Right].Ty;
  Learned.clear();
  if (Stores != Before || !isNumber(OfLeft) || !isNumber(OfRight))
    return Both;
  Type Common = E.Computed != Format::None ? realType(E.Computed)
                                           : commonType(OfLeft, OfRight);
  // An unsigned bit-field is compared as a signed `int`.
  auto IsBitField = [&](Id<Expr> Side) {
    const Expr &Field = P.Exprs[Side];
    return Field.Kind == ExprKind::Member && !Field.Ty.isReal() &&
           !P.Decls[Field.Referenced].Pin.empty();
  };
  if (IsBitField(Left) || IsBitField(Right))
    return Both;
  refine(Both, Left, E.Op, convert(B, OfRight, Common), Common);
  refine(Both, Right, mirrored(E.Op), convert(A, OfLeft, Common), Common);
  return Both;
}

/// For a comparison or a logical operator.
Equations::Outcomes Equations::test(Id<Expr> Condition) {
  const Expr &E = P.Exprs[Condition];
  if (E.isComparison())
    return compare(E);
  Outcomes First = branch(E.Operands[0]);
  if (E.Op == Operator::Not)
    return {std::move(First.False), std::move(First.True)};
  bool IsAnd = E.Op == Operator::And;
  Now = IsAnd ? First.True : First.False;
  Outcomes Second = branch(E.Operands[1]);
  if (IsAnd)
    return {std::move(Second.True), merge(First.False, Second.False)};
  return {merge(First.True, Second.True), std::move(Second.False)};
}

Equations::Outcomes Equations::branch(Id<Expr> Condition) {
  // `if consteval` has none.
  if (!Condition)
    return {Now, Now};
  const Expr &E = P.Exprs[Condition];
  if ((E.Kind == ExprKind::Binary &&
       (E.isComparison() || E.Op == Operator::And || E.Op == Operator::Or)) ||
      (E.Kind == ExprKind::Unary && E.Op == Operator::Not)) {
    Outcomes Both = test(Condition);
    record(Condition, G.add({Zero, One}));
    return Both;
  }
  value(Condition);
  Outcomes Both{Now, Now};
  if (E.Kind == ExprKind::Variable && isNumber(E.Ty))
    refine(Both, Condition, Operator::NotEqual, Zero, E.Ty);

  std::string Name = libraryNameOf(P, E);
  if (Name == "isnan" || Name == "isfinite")
    if (auto Slot = slotOf(E.Operands[0])) {
      Format Real = P.Exprs[E.Operands[0]].Ty.Real;
      double Most = Name == "isnan" || Real == Format::Wider ? Range::Infinity
                    : Real == Format::Float                  ? FLT_MAX
                                                             : DBL_MAX;
      Node *&Value = (Name == "isnan" ? Both.False : Both.True)[*Slot];
      Value = derive(G.limited(Value, Range::between(-Most, Most)), {});
    }
  return Both;
}

} // namespace amp::ranges
