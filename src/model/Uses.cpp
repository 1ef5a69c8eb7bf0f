#include "amp/model/Uses.h"

namespace amp {

Uses::Uses(const Program &P)
    : Parent(P.Exprs), Stores(P.Decls), Mentions(P.Decls), Nodes(P.Functions) {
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
    for (Id<Expr> Node : Links.Nodes[Next])
      if (Id<Function> Callee = P.Exprs[Node].Callee)
        Entries.push_back(Callee);
    // A call through a pointer may reach any function that has its address
    // taken.
    const Function &Called = P.Functions[Next];
    if (Called.IsSignature)
      for (const Expr &E : P.Exprs)
        if (E.Kind == ExprKind::FunctionName && E.Ty.Signature == Next)
          Entries.push_back(E.Callee);
    llvm::append_range(Entries, Called.Overriders);
  }
  return Reached;
}

} // namespace amp
