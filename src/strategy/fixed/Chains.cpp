#include "Chains.h"
#include "Estimator.h"

#include <cmath>

namespace amp::fixed {
namespace {

/// Of what depends on an earlier trip, how long after that it is ready.
using Readiness = std::map<Id<Group>, Delay>;

Delay later(const Delay &A, const Delay &B) {
  return {std::max(A.InFloat, B.InFloat), std::max(A.InFixed, B.InFixed)};
}

Delay latencyOf(const Program &P, const Expr &Operation) {
  bool IsShift = llvm::any_of(Operation.Operands, [&](Id<Expr> Operand) {
    int Exponent = 0;
    return std::frexp(P.Exprs[Operand].Constant.value_or(0), &Exponent) == 0.5;
  });
  switch (floatKindOf(P, Operation)) {
  case Counted::FloatMultiply:
    return {5, IsShift ? 1.7 : 7};
  case Counted::FloatDivide:
    return {17, 60};
  case Counted::FloatCall:
    return {30, 45};
  default:
    return {3.5, 1.7};
  }
}

std::optional<Delay> follow(const Code &In, Id<Expr> Node, Readiness &Ready) {
  const Expr &E = In.P.Exprs[Node];
  std::optional<Delay> Whole;
  if (auto Known = Ready.find(In.Tied.OfExpr[Node]);
      E.IsRead && E.Ty.isReal() && Known != Ready.end())
    Whole = Known->second;
  for (Id<Expr> Operand : E.Operands)
    if (std::optional<Delay> Part = follow(In, Operand, Ready))
      Whole = later(Whole.value_or(Delay()), *Part);
  if (Whole && E.Computed != Format::None) {
    Delay Own = latencyOf(In.P, E);
    Whole = {Whole->InFloat + Own.InFloat, Whole->InFixed + Own.InFixed};
  }
  if (Whole && E.Ty.isReal() &&
      (E.Kind == ExprKind::Assign || E.Kind == ExprKind::Bind))
    Ready[In.Tied.OfExpr[E.Kind == ExprKind::Bind ? Node : E.Operands[0]]] =
        *Whole;
  return Whole;
}

/// The groups in which a trip may read what an earlier one wrote.
std::set<Id<Group>> carriedBy(const Code &In, Id<Stmt> Loop) {
  const Program &P = In.P;
  std::set<Id<Group>> Written, Read;
  forEachStmt(P, Loop, [&](Id<Stmt> Each) {
    walk(P, P.Stmts[Each].Value, [&](Id<Expr> Node) {
      const Expr &E = P.Exprs[Node];
      if (E.Ty.isReal() && E.IsWritten)
        Written.insert(In.Tied.OfExpr[Node]);
      // `a[i] += x` reads just what this trip writes.
      if (E.Ty.isReal() && E.IsRead &&
          (E.Kind == ExprKind::Variable
               ? !P.Stmts[Loop].Whole.contains(P.Decls[E.Referenced].Where)
               : !E.IsWritten))
        Read.insert(In.Tied.OfExpr[Node]);
      return true;
    });
  });
  std::erase_if(Written, [&](Id<Group> Each) { return !Read.contains(Each); });
  return Written;
}

} // namespace

Delay delayOf(const Code &In, Id<Stmt> Loop) {
  std::set<Id<Group>> Carried = carriedBy(In, Loop);
  Readiness Ready;
  for (Id<Group> Each : Carried)
    Ready[Each] = {};
  forEachStmt(In.P, Loop, [&](Id<Stmt> Each) {
    if (Id<Expr> Top = In.P.Stmts[Each].Value)
      follow(In, Top, Ready);
  });
  Delay Longest;
  for (Id<Group> Each : Carried)
    Longest = later(Longest, Ready[Each]);
  return Longest;
}

} // namespace amp::fixed
