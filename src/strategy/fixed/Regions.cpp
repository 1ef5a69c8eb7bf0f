// A region is a function that can give up at any guard, and start again in
// float as if nothing had happened.
#include "Code.h"

namespace amp::fixed {
namespace {

/// Whether it is a local variable, or an element or a field within one.
bool isOwnPlace(const Program &P, const Expr &E) {
  if (E.Kind == ExprKind::Variable)
    return P.Decls[E.Referenced].Kind == DeclKind::Local &&
           !P.Decls[E.Referenced].IsReference;
  if (E.Kind != ExprKind::Index && E.Kind != ExprKind::Member)
    return false;
  const Expr &Whole = P.Exprs[E.Operands[0]];
  return Whole.Ty.Kind != TypeKind::Pointer && isOwnPlace(P, Whole);
}

/// Whether an earlier pass has edited it: a copy would lack those edits.
bool isEdited(const Program &P, const Span &Extent) {
  return llvm::any_of(P.Spellings,
                      [&](const Spelling &S) {
                        return S.IsRewritten && Extent.contains(S.Where);
                      }) ||
         llvm::any_of(P.Exprs, [&](const Expr &E) {
           return Extent.contains(E.At) &&
                  (E.IsInserted || (E.Token && E.Text != P.textOf(E.Token)));
         });
}

} // namespace

bool Code::isLocalTo(Id<Group> Each, Id<Function> Owner) const {
  const Group &G = Tied.All[Each];
  return llvm::all_of(G.Members, [&](Id<Decl> Member) {
    const Decl &D = P.Decls[Member];
    return D.Owner == Owner && !D.IsReference &&
           (D.Kind == DeclKind::Local
                ? D.Ty.Indirections == 0 && D.Ty.Kind != TypeKind::Container
                : D.Kind == DeclKind::Parameter && G.Members.size() == 1 &&
                      D.Ty.isReal() && !Effect.escapes(Member));
  });
}

std::optional<Pin> Code::whyNoRegion(Id<Function> Each,
                                     const Allocation &Made) const {
  const Function &F = P.Functions[Each];
  Span Where = P.Decls[F.Result].Where;
  if (F.Definitions.size() != 1 || !F.Definitions[0].OpeningBrace ||
      P.Stmts[F.Definitions[0].Body].Children.size() != 1)
    return Pin{"its body is not one plain block", Where};
  Id<Stmt> Body = P.Stmts[F.Definitions[0].Body].Children[0];
  if (std::string Why = Shared.whyNotEditable(Body, Each); !Why.empty())
    return Pin{Why, Where};
  if (Shared.instancesOf(Body).size() > 1 || F.CopyOf ||
      isEdited(P, F.Definitions[0].Extent))
    return Pin{"its text serves several versions of it", Where};

  std::optional<Pin> Why;
  forEachStmt(P, Body, [&](Id<Stmt> Inner) {
    const Stmt &S = P.Stmts[Inner];
    bool IsCounted = S.Kind == StmtKind::Loop &&
                     shapeOf(Effect.parentOf(Inner)) &&
                     Made.Loops.contains(Effect.parentOf(Inner)) &&
                     Made.Loops.at(Effect.parentOf(Inner)).Trips > 0;
    if (!IsCounted &&
        !llvm::is_contained({StmtKind::Block, StmtKind::Expression,
                             StmtKind::If, StmtKind::Return},
                            S.Kind))
      Why = {"its error has no bound, as its trips or jumps have none",
             S.Whole};
    for (Id<Decl> Declared : S.Declared)
      if (P.Decls[Declared].Kind != DeclKind::Local)
        Why = {"it has a static variable", P.Decls[Declared].Where};
  });

  // It may also set results that it never reads: the float code sets them anew.
  std::set<Id<Group>> Read;
  bool Calls = false;
  for (Id<Expr> Node : Links.Nodes[Each]) {
    const Expr &E = P.Exprs[Node];
    if (E.IsRead && E.Ty.isReal())
      Read.insert(Tied.OfExpr[Node]);
    Calls |= (E.Kind == ExprKind::Call && P.roleOf(E) != Role::Math) ||
             (E.IsRead && E.Ty.Kind == TypeKind::Record);
  }
  for (Id<Expr> Node : Links.Nodes[Each]) {
    const Expr &E = P.Exprs[Node];
    Id<Group> Of = Tied.OfExpr[Node];
    bool IsResult = E.Ty.isReal() && Of && !Tied.All[Of].Pinned &&
                    !Read.contains(Of) && !Calls;
    bool Lasts =
        E.IsWritten
            ? !isOwnPlace(P, E) && !Made.Stored.contains(Of) && !IsResult
            : (E.Kind == ExprKind::Call || E.Kind == ExprKind::Opaque ||
               E.Kind == ExprKind::New) &&
                  !Effect.of(Node).isPure();
    if (E.Referenced && llvm::any_of(F.Parameters, [&](Id<Decl> Given) {
          return P.Decls[E.Referenced].Name == P.Decls[Given].Name + "_fixed";
        }))
      Why = {"the name of a parameter's copy is taken", E.At};
    if (Lasts || E.Ty.IsVolatile)
      Why = {"it changes state, and so could not start again in float "
             "(`--use fixed` converts state too)",
             E.At};
  }
  return Why;
}

} // namespace amp::fixed
