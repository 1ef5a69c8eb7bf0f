#include "amp/analysis/FixedValues.h"

namespace amp {

bool FixedValues::isFixed(Id<Group> Reals) {
  auto [Known, IsNew] = OfGroup.try_emplace(Reals, false);
  const Group &G = Tied.All[Reals];
  if (IsNew)
    Known->second = !G.Pinned && !G.Stores.empty() &&
                    llvm::all_of(G.Stores, [&](const Store &Write) {
                      return storesFixed(Write.Node, Write.Value);
                    });
  return Known->second;
}

bool FixedValues::isFixed(Id<Decl> Integer) {
  auto [Known, IsNew] = OfInteger.try_emplace(Integer, false);
  if (!IsNew)
    return Known->second;
  const Decl &D = P.Decls[Integer];
  // Unseen code can write a field, what it has the address of, and the
  // parameters of a function that it can call.
  bool IsReachable =
      D.Kind == DeclKind::Field || D.IsReference || D.IsExported ||
      llvm::any_of(Links.Mentions[Integer],
                   [&](Id<Expr> Mention) {
                     return P.Exprs[Mention].IsPlace &&
                            !P.Exprs[Mention].IsWritten;
                   }) ||
      (D.Kind == DeclKind::Parameter &&
       (P.Functions[D.Owner].Class || P.Functions[D.Owner].IsExported ||
        Links.IsAddressTaken[D.Owner]));
  return Known->second =
             !IsReachable && !Links.Stores[Integer].empty() &&
             llvm::all_of(Links.Stores[Integer], [&](Id<Expr> Node) {
               return storesFixed(Node, valueStoredBy(P.Exprs[Node]));
             });
}

bool FixedValues::isFixed(Id<Expr> Value) {
  const Expr &E = P.Exprs[Value];
  if (E.Constant || E.IsLimit)
    return true;
  if (E.Ty.isReal() && Tied.OfExpr[Value])
    return isFixed(Tied.OfExpr[Value]);
  if (E.Kind == ExprKind::Variable && E.Ty.Kind == TypeKind::Integer)
    return isFixed(E.Referenced);
  bool IsPure = E.Kind == ExprKind::Binary || E.Kind == ExprKind::Unary ||
                E.Kind == ExprKind::Cast || P.roleOf(E) == Role::Math;
  return IsPure && llvm::all_of(E.Operands, [&](Id<Expr> Operand) {
           return isFixed(Operand);
         });
}

} // namespace amp
