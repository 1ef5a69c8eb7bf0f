#include "amp/strategy/precision/Cascade.h"
#include "Decisions.h"

namespace amp::precision {

struct Cascade::Slice {
  const Cascade &Of;
  llvm::function_ref<Bin(const SiteProfile &)> BinOf;
  Choices Chosen;
  std::map<Id<Group>, bool> Widened;

  // Both say whether the value now has more digits than float holds.
  bool widen(Id<Expr> Node);
  bool widenVariable(Id<Group> Local);
};

bool Cascade::Slice::widenVariable(Id<Group> Local) {
  const Program &P = Of.P;
  const Group &G = Of.Tied.All[Local];
  bool IsLocal = G.Real == Of.Native && G.IsScalar && !G.Pinned &&
                 llvm::all_of(G.Members, [&](Id<Decl> Member) {
                   return P.Decls[Member].Kind == DeclKind::Local;
                 });
  if (!IsLocal || !Widened.try_emplace(Local, false).second)
    return Widened[Local];
  bool Gains = false;
  for (const Store &Write : G.Stores)
    if (P.Exprs[Write.Node].Computed != Format::None)
      Gains |= widen(Write.Node);
    else if (Write.Value)
      Gains |= widen(Write.Value);
  if (Gains && Of.Native == Format::Float)
    Chosen.insert(storeAs(P, G.Members.front(), Format::Double));
  else if (Gains)
    Chosen.erase(storeAs(P, G.Members.front(), Format::Float));
  return Widened[Local] = Gains;
}

bool Cascade::Slice::widen(Id<Expr> Node) {
  const Expr &E = Of.P.Exprs[Node];
  if (E.Kind == ExprKind::Variable && Of.Tied.OfExpr[Node])
    return widenVariable(Of.Tied.OfExpr[Node]);
  if (E.Computed == Of.Native) {
    const SiteProfile *Site = Of.Seen.find(E.Site, E.Computed);
    if (!Site || BinOf(*Site) == Bin::Benign)
      return false;
    Chosen.insert(promote(E.Site));
  } else if (!isArithmetic(E) && E.Kind != ExprKind::Cast) {
    return false;
  }
  bool Gains = E.Computed != Format::None;
  for (Id<Expr> Operand : E.Operands)
    if (Of.P.Exprs[Operand].Ty.isReal())
      Gains |= widen(Operand);
  return Gains;
}

Cascade::Cascade(const Program &P, const Profile &Seen)
    : P(P), Seen(Seen), Links(P), Tied(P, Links) {
  auto SiteOf = [&](const Expr &E) {
    return E.isComparison() ? nullptr : Seen.find(E.Site, E.Computed);
  };
  if (llvm::any_of(P.Exprs, [&](const Expr &E) {
        return E.Computed == Format::Float && SiteOf(E);
      }))
    Native = Format::Float;
  else
    for (Offer &Each : propose({P, Seen}, Direction::Faster).Open)
      Lowering.merge(Each.Chosen);

  std::set<SiteId> Listed;
  for (Id<Expr> Node : P.Exprs.ids())
    if (const Expr &E = P.Exprs[Node]; E.Computed == Native && SiteOf(E)) {
      Operations.push_back(Node);
      if (Listed.insert(E.Site).second)
        Sites.push_back(SiteOf(E));
    }
}

Choices
Cascade::choose(llvm::function_ref<Bin(const SiteProfile &)> BinOf) const {
  Slice Found{*this, BinOf, Lowering};
  for (Id<Expr> Node : Operations) {
    const SiteProfile &Site = *Seen.find(P.Exprs[Node].Site, Native);
    if (BinOf(Site) == Bin::Cancellation)
      Found.widen(Node);
    else if (BinOf(Site) == Bin::Promotion)
      Found.Chosen.insert(promote(Site.Id));
  }
  return std::move(Found.Chosen);
}

Choices Cascade::choose(const Thresholds &Limits) const {
  return choose([&](const SiteProfile &Site) { return binOf(Site, Limits); });
}

} // namespace amp::precision
