#include "amp/strategy/precision/Cascade.h"
#include "Decisions.h"

namespace amp::precision {

struct Cascade::Slice {
  const Cascade &Of;
  llvm::ArrayRef<Bin> Bins;
  ChangeSet Changes;
  std::set<Id<Group>> Followed;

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
  if (!IsLocal || !Followed.insert(Local).second)
    return Changes.Locals.contains(Local);
  // A loop of copies that leads back here carries whatever this gains.
  Changes.Locals.insert(Local);
  bool Gains = false;
  for (const Store &Write : G.Stores)
    if (P.Exprs[Write.Node].Computed != Format::None)
      Gains |= widen(Write.Node);
    else if (Write.Value)
      Gains |= widen(Write.Value);
  if (!Gains)
    Changes.Locals.erase(Local);
  return Gains;
}

bool Cascade::Slice::widen(Id<Expr> Node) {
  const Expr &E = Of.P.Exprs[Node];
  if (E.Kind == ExprKind::Variable && Of.Tied.OfExpr[Node])
    return widenVariable(Of.Tied.OfExpr[Node]);
  if (E.Computed == Of.Native) {
    std::optional<size_t> Site = Of.SiteAt[Node];
    if (!Site || Bins[*Site] == Bin::Benign)
      return false;
    Changes.Promoted[*Site] = true;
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
    : P(P), Links(P), Tied(P, Links), SiteAt(P.Exprs) {
  auto SiteOf = [&](const Expr &E) {
    return E.isComparison() ? nullptr : Seen.find(E.Site, E.Computed);
  };
  if (llvm::any_of(P.Exprs, [&](const Expr &E) {
        return E.Computed == Format::Float && SiteOf(E);
      }))
    Native = Format::Float;
  else
    for (Offer &Each : propose({P, Seen}, Direction::Faster).Open)
      if (Each.Ran || Each.FollowsAlias)
        Lowering.merge(Each.Chosen);

  std::map<SiteId, size_t> Positions;
  for (Id<Expr> Node : P.Exprs.ids())
    if (const Expr &E = P.Exprs[Node]; E.Computed == Native && SiteOf(E)) {
      auto [Known, IsNew] = Positions.try_emplace(E.Site, Sites.size());
      if (IsNew)
        Sites.push_back(SiteOf(E));
      Operations.push_back(Node);
      SiteAt[Node] = Known->second;
    }
}

ChangeSet Cascade::changeSetOf(llvm::ArrayRef<Bin> Bins) const {
  Slice Found{*this, Bins, {std::vector<bool>(Sites.size())}};
  for (Id<Expr> Node : Operations)
    if (size_t Site = *SiteAt[Node]; Bins[Site] == Bin::Cancellation)
      Found.widen(Node);
    else if (Bins[Site] == Bin::Promotion)
      Found.Changes.Promoted[Site] = true;
  return std::move(Found.Changes);
}

Choices Cascade::choicesOf(const ChangeSet &Changes) const {
  Choices Chosen = Lowering;
  for (auto [Position, Site] : llvm::enumerate(Sites))
    if (Changes.Promoted[Position])
      Chosen.insert(promote(Site->Id));
  for (Id<Group> Local : Changes.Locals) {
    Id<Decl> Leader = Tied.All[Local].Members.front();
    if (Native == Format::Float)
      Chosen.insert(storeAs(P, Leader, Format::Double));
    else
      Chosen.erase(storeAs(P, Leader, Format::Float));
  }
  return Chosen;
}

Choices Cascade::choose(const Thresholds &Limits) const {
  std::vector<Bin> Bins;
  for (const SiteProfile *Site : Sites)
    Bins.push_back(binOf(*Site, Limits));
  return choicesOf(changeSetOf(Bins));
}

} // namespace amp::precision
