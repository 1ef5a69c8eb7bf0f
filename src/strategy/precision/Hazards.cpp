// Doubles that float cannot stand in for, though a trial on small inputs under
// a fixed clock might pass.
#include "Constants.h"
#include "Decisions.h"

#include <cfloat>
#include <cmath>

namespace amp::precision {
namespace {

/// Whether the value counts from some epoch. A difference of two no longer
/// does.
bool isClockReading(const Program &P, const Groups &Tied, Id<Expr> Node,
                    const std::set<Id<Group>> &Clocks) {
  const Expr &E = P.Exprs[Node];
  if (P.roleOf(E) == Role::Clock || Clocks.contains(Tied.OfExpr[Node]))
    return true;
  if (E.Referenced)
    return P.Decls[E.Referenced].IsClockType ||
           llvm::StringRef(P.Decls[E.Referenced].Name).ends_with("::tv_sec");
  if (E.Kind != ExprKind::Binary && E.Kind != ExprKind::Unary &&
      E.Kind != ExprKind::Cast)
    return false;
  auto Readings = llvm::count_if(E.Operands, [&](Id<Expr> Operand) {
    return isClockReading(P, Tied, Operand, Clocks);
  });
  return E.Op == Operator::Subtract ? Readings == 1 : Readings > 0;
}

void findClocks(const Program &P, const Groups &Tied,
                std::map<Id<Group>, Pin> &Found) {
  std::set<Id<Group>> Clocks;
  for (bool Spread = true; std::exchange(Spread, false);)
    for (Id<Group> Each : Tied.All.ids())
      for (const Store &Write : Tied.All[Each].Stores)
        if (Write.Value && !Clocks.contains(Each) &&
            isClockReading(P, Tied, Write.Value, Clocks)) {
          Clocks.insert(Each);
          Found.try_emplace(Each, Pin{"it holds a reading of the clock",
                                      P.Exprs[Write.Node].At});
          Spread = true;
        }
}

bool isWholeNumber(const Program &P, const Groups &Tied, Id<Expr> Node,
                   Id<Group> Counter) {
  const Expr &E = P.Exprs[Node];
  if (E.Constant)
    return *E.Constant == std::trunc(*E.Constant);
  if (E.Ty.Kind == TypeKind::Integer || Tied.OfExpr[Node] == Counter)
    return true;
  bool KeepsWhole = E.Kind == ExprKind::Cast || E.Kind == ExprKind::Unary ||
                    (E.Kind == ExprKind::Binary && E.Op != Operator::Divide);
  return KeepsWhole && llvm::all_of(E.Operands, [&](Id<Expr> Operand) {
           return isWholeNumber(P, Tied, Operand, Counter);
         });
}

/// The store by which a group of whole numbers builds on its own value. Float
/// stops counting at 2^24, which a larger input may reach.
Id<Expr> findCounting(const Program &P, const Groups &Tied, Id<Group> Each) {
  Id<Expr> Counting;
  for (const Store &Write : Tied.All[Each].Stores) {
    const Expr &E = P.Exprs[Write.Node];
    bool IsStep = E.Kind == ExprKind::Assign && E.Op != Operator::None;
    if (E.Op == Operator::Divide ||
        (Write.Value ? !isWholeNumber(P, Tied, Write.Value, Each) : !IsStep))
      return {};
    walk(P, Write.Value, [&](Id<Expr> Part) {
      IsStep |= Part != Write.Value && Tied.OfExpr[Part] == Each;
      return true;
    });
    if (IsStep)
      Counting = Write.Node;
  }
  return Counting;
}

const char *hazardAt(const SiteProfile *Site) {
  if (Site && Site->HoldsLargeIntegers)
    return "it works with integers that are too large for float";
  if (Site && Site->MaxMagnitude > FLT_MAX)
    return "it works with values that are too large for float";
  return nullptr;
}

/// `DBL_MAX` and its kin mark "none yet", and are recognised by comparison. So
/// all that can hold one must agree on which it is.
void tieSentinels(const Program &P, const Groups &Tied, Hazards &Found) {
  std::set<Id<Group>> Holders;
  std::set<std::set<Id<Group>>> Copies;
  for (bool Spread = true; std::exchange(Spread, false);)
    for (Id<Group> Each : Tied.All.ids())
      for (const Store &Write : Tied.All[Each].Stores)
        walk(P, Write.Value, [&](Id<Expr> Node) {
          const Expr &E = P.Exprs[Node];
          bool IsCopied = Holders.contains(Tied.OfExpr[Node]);
          if (P.Exprs[Write.Node].Op != Operator::None)
            return false;
          if (IsCopied)
            Copies.insert({Each, Tied.OfExpr[Node]});
          if (IsCopied || (E.IsLimit && !isEpsilon(E)))
            Spread |= Holders.insert(Each).second;
          return E.Kind == ExprKind::Conditional || E.Kind == ExprKind::Unary;
        });
  llvm::append_range(Found.Together, Copies);
}

/// A value that is compared with a marker, or with a copy of itself, must have
/// been rounded as that was.
void tieCompared(const Program &P, const Groups &Tied, Hazards &Found) {
  auto IsMarker = [&](Id<Group> Each) {
    const std::vector<Store> &Stores = Tied.All[Each].Stores;
    return Stores.size() == 1 && Stores[0].Value &&
           P.Exprs[Stores[0].Value].Constant &&
           !isExactLiteral(P.Exprs[Stores[0].Value]) &&
           std::abs(*P.Exprs[Stores[0].Value].Constant) > 1e-6;
  };
  for (const Expr &E : P.Exprs)
    if (E.isComparison() && E.Computed == Format::Double) {
      Id<Group> A = Tied.OfExpr[E.Operands[0]], B = Tied.OfExpr[E.Operands[1]];
      if (A && B &&
          (E.Op == Operator::Equal || E.Op == Operator::NotEqual ||
           IsMarker(A) || IsMarker(B)))
        Found.Together.push_back({A, B});
    }
}

} // namespace

Hazards findHazards(const Program &P, const Profile &Seen, const Uses &Links,
                    const Groups &Tied) {
  Hazards All;
  tieSentinels(P, Tied, All);
  tieCompared(P, Tied, All);
  std::map<Id<Group>, Pin> &Found = All.Pins;
  findClocks(P, Tied, Found);
  for (Id<Group> Each : Tied.All.ids()) {
    auto NoteSite = [&](Id<Expr> Node) {
      const Expr &E = P.Exprs[Node];
      if (const char *Reason = hazardAt(Seen.find(E.Site, E.Computed)))
        Found.try_emplace(Each, Pin{Reason, E.At});
    };
    for (const Store &Write : Tied.All[Each].Stores) {
      NoteSite(Write.Node);
      if (!Write.Value)
        continue;
      NoteSite(Write.Value);
      const Expr &Value = P.Exprs[Write.Value];
      if (Value.Kind == ExprKind::Call &&
          llvm::is_contained({"nextafter", "nexttoward"}, lastNameOf(P.Functions[Value.Callee].Name)))
        Found.try_emplace(Each, Pin{"it moves by a double's last bit", Value.At});
      if (Value.Constant && !fitsFloat(*Value.Constant))
        Found.try_emplace(
            Each, Pin{"it is given a constant beyond float's range", Value.At});
    }
    for (Id<Expr> Read : Tied.All[Each].Reads)
      if (Links.Parent[Read])
        NoteSite(Links.Parent[Read]);
    if (Id<Expr> Counting = findCounting(P, Tied, Each))
      Found.try_emplace(Each, Pin{"it counts in whole numbers, which float "
                                  "holds only up to 2^24",
                                  P.Exprs[Counting].At});
  }
  findConvergenceTests(P, Links, Tied, All);
  return All;
}

} // namespace amp::precision
