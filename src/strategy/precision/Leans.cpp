// Reads expressions bottom-up for the format that they lean to.
#include "Constants.h"
#include "Retyper.h"
#include "amp/model/MixedMath.h"

namespace amp::precision {

bool isArithmetic(const Expr &E) {
  if (E.Kind == ExprKind::Binary || E.Kind == ExprKind::Call)
    if (E.Computed != Format::None)
      return true;
  return E.Ty.isReal() && !E.IsPlace &&
         (E.Kind == ExprKind::Unary || E.Kind == ExprKind::Conditional ||
          (E.Kind == ExprKind::Binary && E.Op == Operator::Comma));
}

bool isComplexArithmetic(const Program &P, const Expr &E) {
  if (E.Ty.Kind != TypeKind::Container || E.Op == Operator::None)
    return false;
  if (E.Kind != ExprKind::Call)
    return E.Op != Operator::Comma;
  // Iterators are added to as well.
  llvm::StringRef Name = P.Functions[E.Callee].Name;
  return Name.starts_with("std::complex::") || Name == "std::operator*" ||
         Name == "std::operator/";
}

Lean Retyper::storageOf(Id<Expr> Node, Format Was) const {
  Format Now = Made.formatOf(Tied.OfExpr[Node], Was);
  return {Now,
          Now != Was || (Now == Format::Float &&
                         Made.KeptInFloat.contains(Before.Exprs[Node].Owner))};
}

bool Retyper::isFreeCast(const Expr &E) const {
  return E.Kind == ExprKind::Cast && E.Ty.isReal() && E.Spelled &&
         !Tied.OfSpelling[E.Spelled];
}

Lean Retyper::leanOfTerms(const Expr &E) {
  Lean Widest;
  for (Id<Expr> Term : llvm::drop_begin(E.Operands, firstTermOf(E))) {
    if (Before.Exprs[Term].Kind == ExprKind::Bind)
      Term = Before.Exprs[Term].Operands[0];
    // A comparison has a format, but its result has none.
    Lean Each = Before.Exprs[Term].Ty.isReal() ? leanOf(Term) : Lean();
    if (Each.Real > Widest.Real)
      Widest = Each;
    else if (Each.Real == Widest.Real)
      Widest.IsNew |= Each.IsNew;
  }
  return Widest;
}

/// `modf` and `cexp` go with their memory, `frexp` and `lround` with their
/// argument.
Lean Retyper::leanOfMixedCall(Id<Expr> Node) {
  const Expr &Call = Before.Exprs[Node];
  Format Was = mixedFormatOf(Before, Call);
  if (llvm::any_of(Call.Operands, [&](Id<Expr> Passed) {
        return isShared(Before.Exprs[Passed]);
      }))
    return storageOf(Node, Was);
  Lean Terms = leanOfTerms(Call);
  return Terms.IsNew ? Terms : Lean{Was};
}

Lean Retyper::leanOf(Id<Expr> Node) {
  if (!Leans[Node])
    Leans[Node] = findLean(Node);
  return *Leans[Node];
}

Lean Retyper::findLean(Id<Expr> Node) {
  const Expr &E = Before.Exprs[Node];
  Format Was = formatBefore(E);
  if (!E.Ty.isReal() && !isArithmetic(E))
    return {};
  if (Was == Format::Wider || losesDigitsInFloat(Before, E))
    return {Was};
  if (E.Kind == ExprKind::Literal && (E.Constant || E.IsLimit))
    return {};
  if (isMixedMath(Before, E))
    return leanOfMixedCall(Node);
  if (isFloatFold(E))
    for (Id<Expr> Operand : E.Operands)
      if (Made.formatOf(Tied.OfExpr[Operand], Format::None) == Format::Double)
        return {Format::Double, true};
  if (!isArithmetic(E) && !isFreeCast(E)) {
    if (E.Kind == ExprKind::Cast && E.Spelled) {
      Format Now = Made.formatOf(Tied.OfSpelling[E.Spelled], Was);
      return {Now, Now != Was};
    }
    return storageOf(Node, Was);
  }

  Lean Terms = leanOfTerms(E);
  if (E.Kind == ExprKind::Cast) {
    // `(Real)x` asks for whatever Real is; `(double)x` for a double.
    bool IsAlias = static_cast<bool>(Before.Spellings[E.Spelled].Source);
    if (Terms.IsNew && Terms.Real < Was)
      return Terms;
    return Terms.Real == Format::None || IsAlias || Terms.Real != Was ||
                   Terms.IsNew
               ? Lean()
               : Terms;
  }
  if (Terms.Real == Format::None || (Terms.IsNew && Terms.Real != Was))
    return Terms;
  // Floats that only a constant drags into double can go either way.
  if (Terms.Real < Was)
    return {};
  return {Was, Terms.IsNew};
}

/// One operation on floats, rounded straight back to float, gives the same
/// bits in double, so such a promotion is left out.
bool Retyper::isPromoted(Id<Expr> Node, Lean Around) {
  const Expr &E = Before.Exprs[Node];
  if (E.Computed == Format::None)
    return isArithmetic(E) && Around.Real == Format::Double &&
           llvm::any_of(E.Operands, [&](Id<Expr> Operand) {
             return isPromoted(Operand, Around);
           });
  if (E.Computed == Format::Wider || !Made.Promoted.contains(E.Site))
    return false;
  if (Around.Real == Format::Double ||
      (E.Kind == ExprKind::Call && !isCorrectlyRounded(E.Text)))
    return true;
  return llvm::any_of(E.Operands, [&](Id<Expr> Operand) {
    const Expr &Term = Before.Exprs[Operand];
    return isPromoted(Operand, {Format::Double, true}) ||
           (Term.Kind == ExprKind::Literal && Term.Ty.isReal() &&
            !isExactLiteral(Term));
  });
}

} // namespace amp::precision
