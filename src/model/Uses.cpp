#include "amp/model/Uses.h"

namespace amp {

Uses::Uses(const Program &P)
    : Parent(P.Exprs), Stores(P.Decls), Mentions(P.Decls), Nodes(P.Functions),
      Callees(P.Functions), IsAddressTaken(P.Functions) {
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    for (Id<Expr> Operand : E.Operands)
      Parent[Operand] = Node;
    if (E.Owner)
      Nodes[E.Owner].push_back(Node);
    if (E.Referenced)
      (E.Kind == ExprKind::Bind ? Stores : Mentions)[E.Referenced].push_back(
          Node);
    else if (E.Kind == ExprKind::Assign)
      if (Id<Decl> Target = P.Exprs[E.Operands[0]].Referenced)
        Stores[Target].push_back(Node);
    if (E.Owner && E.Callee)
      Callees[E.Owner].push_back(E.Callee);
    if (E.Kind == ExprKind::FunctionName) {
      IsAddressTaken[E.Callee] = true;
      if (E.Ty.Signature)
        Callees[E.Ty.Signature].push_back(E.Callee);
    }
  }
  for (Id<Function> Each : P.Functions.ids()) {
    llvm::sort(Callees[Each]);
    Callees[Each].erase(llvm::unique(Callees[Each]), Callees[Each].end());
  }
}

Id<Expr> valueStoredBy(const Expr &Store) {
  bool IsIncrement =
      Store.Kind == ExprKind::Assign && Store.Operands.size() == 1;
  return IsIncrement ? Id<Expr>() : Store.Operands.back();
}

Id<Decl> declBehind(const Program &P, const Expr &Node) {
  return Node.Kind == ExprKind::Call ? P.Functions[Node.Callee].Result
                                     : Node.Referenced;
}

void walk(const Program &P, Id<Expr> Root,
          llvm::function_ref<bool(Id<Expr>)> Visit) {
  if (Root && Visit(Root))
    for (Id<Expr> Operand : P.Exprs[Root].Operands)
      walk(P, Operand, Visit);
}

void forEachStmt(const Program &P, Id<Stmt> Root,
                 llvm::function_ref<void(Id<Stmt>)> Visit) {
  if (!Root)
    return;
  Visit(Root);
  for (Id<Stmt> Child : P.Stmts[Root].Children)
    forEachStmt(P, Child, Visit);
}

void forEachExpr(const Program &P, Id<Stmt> Root,
                 llvm::function_ref<void(Id<Expr>)> Visit) {
  forEachStmt(P, Root, [&](Id<Stmt> Each) {
    for (Id<Expr> Tree : {P.Stmts[Each].Value, P.Stmts[Each].Step})
      walk(P, Tree, [&](Id<Expr> Node) {
        Visit(Node);
        return true;
      });
  });
}

bool holds(const Program &P, Id<Stmt> Root, StmtKind Kind) {
  bool Found = false;
  forEachStmt(P, Root,
              [&](Id<Stmt> Each) { Found |= P.Stmts[Each].Kind == Kind; });
  return Found;
}

std::set<Id<Function>> reachableFrom(const Program &P, const Uses &Links,
                                     std::vector<Id<Function>> Entries) {
  std::set<Id<Function>> Reached;
  while (!Entries.empty()) {
    Id<Function> Next = Entries.back();
    Entries.pop_back();
    if (!Reached.insert(Next).second)
      continue;
    llvm::append_range(Entries, Links.Callees[Next]);
    llvm::append_range(Entries, P.Functions[Next].Overriders);
  }
  return Reached;
}

} // namespace amp
