#include "Equations.h"

using namespace amp::ranges;

namespace amp {
namespace {

/// A statement or a function, with all that it calls.
struct Extent {
  std::vector<Id<Stmt>> Bodies;
  std::vector<Id<Expr>> Loose, Nodes;
  /// What it names, but does not itself declare.
  std::set<Id<Decl>> Outside;
  bool HasUnseenStores = false;
};

/// Whether the node may write memory that it does not name.
bool mayStoreUnseen(const Program &P, const Expr &E, bool AreDistinct) {
  if (E.Kind == ExprKind::Assign)
    return E.Ty.Bits == 8 || (!isNumber(E.Ty) && P.Exprs[E.Operands[0]].Kind !=
                                                     ExprKind::Variable);
  if (E.Kind != ExprKind::Call)
    return E.Kind == ExprKind::Opaque || E.Kind == ExprKind::New ||
           (E.Kind == ExprKind::Unary && E.Ty.Kind == TypeKind::Other &&
            !E.Operands.empty() && P.Exprs[E.Operands[0]].Ty.Struct);
  const Function &F = P.Functions[E.Callee];
  llvm::StringRef Name = F.Name;
  // A destructor runs without a call.
  if (isSeen(F))
    return E.Ty.Kind == TypeKind::Record && F.Class;
  bool IsHarmless =
      isKnownCall(P, E) || F.Does == Role::Release ||
      (F.Does == Role::Bytes && (AreDistinct || Name.ends_with("alloc"))) ||
      (F.Does == Role::AnyFormat &&
       (Name == "printf" || Name == "fprintf" || Name.contains("_is") ||
        Name.contains("::is"))) ||
      (F.Does == Role::Container &&
       (Name.ends_with("operator[]") || Name.ends_with("size")));
  return !IsHarmless;
}

Extent extentOf(const Survey &Facts, std::vector<Id<Stmt>> Roots,
                bool AreDistinct) {
  const Program &P = Facts.P;
  Extent Found{.Bodies = std::move(Roots)};
  size_t RootCount = Found.Bodies.size();
  std::set<Id<Function>> Called, Owners;
  std::set<Id<Decl>> Declared;
  auto Visit = [&](Id<Expr> Node) {
    const Expr &E = P.Exprs[Node];
    Found.Nodes.push_back(Node);
    Found.HasUnseenStores |= mayStoreUnseen(P, E, AreDistinct);
    if (E.Referenced)
      Found.Outside.insert(E.Referenced);
    if (E.Kind == ExprKind::Call && isSeen(P.Functions[E.Callee]) &&
        Called.insert(E.Callee).second)
      for (const Definition &Body : P.Functions[E.Callee].Definitions)
        Found.Bodies.push_back(Body.Body);
    return true;
  };
  for (size_t Next = 0; Next < Found.Bodies.size(); ++Next) {
    Id<Stmt> Body = Found.Bodies[Next];
    forEachExpr(P, Body, Visit);
    forEachStmt(P, Body, [&](Id<Stmt> Each) {
      const Stmt &S = P.Stmts[Each];
      Declared.insert(S.Declared.begin(), S.Declared.end());
    });
    if (auto Loose = Facts.Loose.find(Facts.Owners[Body]);
        Loose != Facts.Loose.end() && Owners.insert(Loose->first).second)
      for (Id<Expr> Root : Loose->second) {
        Found.Loose.push_back(Root);
        walk(P, Root, Visit);
      }
  }
  for (size_t Root = 0; Root < RootCount; ++Root)
    Called.erase(Facts.Owners[Found.Bodies[Root]]);
  std::erase_if(Found.Outside, [&](Id<Decl> Each) {
    const Decl &D = P.Decls[Each];
    return D.Kind == DeclKind::Result ||
           (D.Kind != DeclKind::Global &&
            (Declared.contains(Each) || Called.contains(D.Owner) ||
             (D.Owner && P.Functions[D.Owner].Definitions.empty())));
  });
  return Found;
}

Ranges::Proofs proveWithin(const Setting &In, std::vector<Id<Stmt>> Roots) {
  Extent Code = extentOf(In.Facts, std::move(Roots), In.Given->AreDistinct);
  Memory Cells(In.Facts, Code.Nodes, /*IsRegion=*/true);
  Equations System(In, Cells, Code.Nodes);
  System.addOutside(Code.Outside, Code.HasUnseenStores);
  for (Id<Stmt> Body : Code.Bodies)
    System.addStatement(Body);
  for (Id<Expr> Root : Code.Loose)
    System.addLoose(Root);
  if (!In.Given->AreDistinct)
    System.addAliases(Code.Outside);
  return System.solve();
}

bool areAlike(const Program &P, Id<Expr> A, Id<Expr> B) {
  const Expr &X = P.Exprs[A], &Y = P.Exprs[B];
  auto Shape = [](const Expr &E) {
    return std::tie(E.Kind, E.Op, E.Referenced, E.Callee, E.Computed,
                    E.Constant, E.Ty.Kind, E.Ty.Real, E.Ty.Bits, E.Ty.IsSigned,
                    E.Ty.Struct);
  };
  // The model leaves out what sets these apart; `this` is the one that it
  // knows.
  bool IsVague =
      X.Kind == ExprKind::SizeOf || X.IsLimit ||
      (X.Kind == ExprKind::Cast && !isNumber(X.Ty)) ||
      (X.Kind == ExprKind::Literal &&
       (X.Constant ? std::abs(*X.Constant) >= 0x1p53 && !X.Ty.isReal()
                   : X.Ty.Kind != TypeKind::Pointer || !X.Ty.Struct));
  return !IsVague && Shape(X) == Shape(Y) &&
         llvm::all_of_zip(X.Operands, Y.Operands, [&](Id<Expr> L, Id<Expr> R) {
           return areAlike(P, L, R);
         });
}

} // namespace

struct Ranges::Whole {
  explicit Whole(const Program &P)
      : Facts(P), Nodes(P.Exprs.ids().begin(), P.Exprs.ids().end()),
        Cells(Facts, Nodes, /*IsRegion=*/false) {
    Setting In{Facts, Cells};
    Equations System(In, Cells, Nodes);
    for (const Function &F : P.Functions)
      for (const Definition &Body : F.Definitions)
        System.addStatement(Body.Body);
    for (const auto &Roots : llvm::make_second_range(Facts.Loose))
      for (Id<Expr> Root : Roots)
        System.addLoose(Root);
    Proven = System.solve();
  }

  Survey Facts;
  std::vector<Id<Expr>> Nodes;
  Memory Cells;
  Proofs Proven;
};

Ranges::Ranges(const Program &P) : All(std::make_shared<Whole>(P)) {}

Range Ranges::of(Id<Expr> Node) const {
  return meet(Local.OfExpr.lookup(Node.Index),
              All->Proven.OfExpr.lookup(Node.Index));
}

Range Ranges::of(Id<Decl> Holder) const {
  return meet(meet(Local.OfDecl.lookup(Holder.Index),
                   All->Proven.OfDecl.lookup(Holder.Index)),
              Range::of(All->Facts.P.Decls[Holder].Ty));
}

double Ranges::mostTripsOf(Id<Stmt> Loop) const {
  return std::min(Local.Trips.lookup(Loop.Index).Max,
                  All->Proven.Trips.lookup(Loop.Index).Max);
}

bool Ranges::areApart(Id<Expr> A, Id<Expr> B) const {
  const Memory &Cells = All->Cells;
  return isNumber(All->Facts.P.Exprs[A].Ty) &&
         isNumber(All->Facts.P.Exprs[B].Ty) && Cells.of(A) != Cells.of(B) &&
         !(Cells.isLost(Cells.of(A)) && Cells.isLost(Cells.of(B)));
}

Ranges Ranges::within(Id<Stmt> Region, const Assumptions &Given) const {
  return {All, proveWithin({All->Facts, All->Cells, &All->Proven, &Given},
                           {Region})};
}

Ranges Ranges::within(Id<Function> Region, const Assumptions &Given) const {
  std::vector<Id<Stmt>> Bodies;
  for (const Definition &Each : All->Facts.P.Functions[Region].Definitions)
    Bodies.push_back(Each.Body);
  return {All, proveWithin({All->Facts, All->Cells, &All->Proven, &Given},
                           std::move(Bodies))};
}

bool isSameValue(const Program &P, Id<Expr> A, Id<Expr> B) {
  return areAlike(P, A, B) && isPure(P, A);
}

} // namespace amp
