// Settles calls of the library, whose form follows their name or arguments.
#include "Retyper.h"
#include "amp/model/MixedMath.h"

namespace amp::precision {

Format Retyper::settleMathCall(Id<Expr> Node, Lean Target) {
  const Expr &Call = Before.Exprs[Node];
  auto Positions = llvm::seq<size_t>(0, Call.Operands.size());
  if (!Call.IsOverloaded) {
    if (Target.IsNew && isEditable(Call.Token) &&
        Before.Functions[Call.Callee].Name == Call.Text)
      After.Exprs[Node].Text = mathNameIn(Call.Text, Target.Real);
    else
      Target = {Call.Computed};
    for (size_t Position : Positions)
      store(Node, Position, Target, false);
    return Target.Real;
  }

  bool IsTouched = Target.IsNew;
  for (Id<Expr> Operand : Call.Operands)
    IsTouched |= settle(Operand, Target) != Before.Exprs[Operand].Ty.Real;
  if (!IsTouched)
    return Target.Real;
  // libm's overloads take any mix, in double unless all are floats. Others need
  // their arguments to agree.
  bool TakesMix = isLibm(Before.Functions[Call.Callee].Name) &&
                  Before.Functions[Call.Callee].Definitions.empty();
  Format Now = Format::Float;
  for (size_t Position : Positions) {
    bool IsSettled = TakesMix && Target.Real == Format::Double &&
                     (widest(Node) == Format::Double ||
                      actual(Node, Position) == Format::None);
    if (!IsSettled && !convert(Node, Position, Target.Real) && !TakesMix)
      Unreachable = Call.Operands[Position];
    if (actual(Node, Position) != Format::Float)
      Now = std::max(Format::Double, Target.Real);
  }
  return Now;
}

void Retyper::settleMixedCall(Id<Expr> Node) {
  const Expr &Call = Before.Exprs[Node];
  Lean Target = leanOfMixedCall(Node);
  if (Format Was = mixedFormatOf(Before, Call);
      Target.Real != Was && !Call.IsOverloaded) {
    if (isEditable(Call.Token))
      After.Exprs[Node].Text = otherFormOf(Before, Call);
    else
      Target = {Was};
  }
  if (Call.Ty.holdsReals())
    After.Exprs[Node].Ty.Real = Target.Real;
  for (Id<Expr> Passed : Call.Operands) {
    Id<Expr> Operand = Before.Exprs[Passed].Operands[0];
    const Expr &Value = Before.Exprs[Operand];
    if (Before.Exprs[Passed].Ty.holdsReals())
      After.Exprs[Passed].Ty.Real = Target.Real;
    if (!Before.Exprs[Passed].Ty.holdsReals() || isShared(Value))
      settle(Operand);
    else
      store(Passed, 0, Target, Call.IsOverloaded);
    // An integer would pick the overload for double.
    if (Call.IsOverloaded && Target.IsNew && Target.Real == Format::Float &&
        Before.Exprs[Passed].Ty.holdsReals() &&
        Value.Ty.Kind == TypeKind::Integer)
      convert(Passed, 0, Target.Real);
  }
}

/// `std::accumulate(first, last, 0.0f)` sums in the format of its initial
/// value, which must widen with the range or with what takes the sum.
Format Retyper::settleFold(Id<Expr> Node, Lean Around) {
  const Expr &E = Before.Exprs[Node];
  bool Widens = (Around.IsNew && Around.Real == Format::Double) ||
                leanOf(Node).Real == Format::Double;
  Format Now = Format::Float;
  for (auto [Position, Operand] : llvm::enumerate(E.Operands))
    if (Before.Exprs[Operand].Ty.isReal()) {
      Now = Widens ? Format::Double : Format::Float;
      store(Node, Position, {Now, Widens}, true);
    } else {
      settle(Operand);
    }
  return Now;
}

} // namespace amp::precision
