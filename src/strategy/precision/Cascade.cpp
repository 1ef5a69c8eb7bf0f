// The paper's two passes. An operation in the promotion bin is promoted alone.
// Promoting one that cancels would not help, since the damage is in its
// operands, so its backward slice is promoted too: through local variables, up
// to loads from memory and operations that never round.
#include "Decisions.h"

namespace amp::precision {
namespace {

class Slicer {
public:
  Slicer(const Program &P, const Profile &Seen)
      : P(P), Seen(Seen), Links(P), Tied(P, Links) {}

  Choices choose(llvm::function_ref<Bin(const SiteProfile &)> BinOf);

private:
  /// Says whether the value now has more digits than float holds.
  bool widen(Id<Expr> Node);
  bool widenVariable(Id<Group> Local);
  bool isLocal(const Group &G) const {
    return G.Real == Format::Float && G.IsScalar && !G.Pinned &&
           llvm::all_of(G.Members, [&](Id<Decl> Member) {
             return P.Decls[Member].Kind == DeclKind::Local;
           });
  }
  const SiteProfile *floatSiteOf(const Expr &E) const {
    return E.Computed == Format::Float ? Seen.find(E.Site, Format::Float)
                                       : nullptr;
  }

  const Program &P;
  const Profile &Seen;
  Uses Links;
  Groups Tied;

  llvm::function_ref<Bin(const SiteProfile &)> BinOf;
  Choices Chosen;
  std::map<Id<Group>, bool> Widened;
};

bool Slicer::widenVariable(Id<Group> Local) {
  const Group &G = Tied.All[Local];
  if (!isLocal(G) || !Widened.try_emplace(Local, false).second)
    return Widened[Local];
  bool Gains = false;
  for (const Store &Write : G.Stores)
    if (P.Exprs[Write.Node].Computed != Format::None)
      Gains |= widen(Write.Node);
    else if (Write.Value)
      Gains |= widen(Write.Value);
  if (Gains)
    Chosen.insert(storeAs(P, G.Members.front(), Format::Double));
  return Widened[Local] = Gains;
}

bool Slicer::widen(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  if (E.Kind == ExprKind::Variable && Tied.OfExpr[Node])
    return widenVariable(Tied.OfExpr[Node]);
  if (E.Computed == Format::Double)
    return true;
  if (E.Computed != Format::None) {
    const SiteProfile *Site = floatSiteOf(E);
    if (!Site || BinOf(*Site) == Bin::Benign)
      return false;
    Chosen.insert(promote(E.Site));
  } else if (!isArithmetic(E) && E.Kind != ExprKind::Cast) {
    return false;
  }
  bool Gains = E.Computed != Format::None;
  for (Id<Expr> Operand : E.Operands)
    if (P.Exprs[Operand].Ty.isReal())
      Gains |= widen(Operand);
  return Gains;
}

Choices Slicer::choose(llvm::function_ref<Bin(const SiteProfile &)> Binned) {
  BinOf = Binned;
  Chosen.clear();
  Widened.clear();
  for (Id<Expr> Node : P.Exprs.ids())
    if (const SiteProfile *Site = floatSiteOf(P.Exprs[Node])) {
      if (BinOf(*Site) == Bin::Cancellation)
        widen(Node);
      else if (BinOf(*Site) == Bin::Promotion)
        Chosen.insert(promote(Site->Id));
    }
  return Chosen;
}

} // namespace

Choices chooseByThresholds(const Program &P, const Profile &Seen,
                           const Thresholds &Limits) {
  return Slicer(P, Seen).choose(
      [&](const SiteProfile &Site) { return binOf(Site, Limits); });
}

} // namespace amp::precision
