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

/// Terms whose whole point is lost when the result is stored as a float.
const char *hazardOf(const Program &P, const Expr &Term) {
  if (Term.Ty.isReal() && Term.Constant && !fitsFloat(*Term.Constant))
    return "it is computed from a constant that float cannot hold";
  if (Term.Kind == ExprKind::Call &&
      llvm::is_contained({"nextafter", "nexttoward"},
                         lastNameOf(P.Functions[Term.Callee].Name)))
    return "it moves by a double's last bit";
  return nullptr;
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
  std::set<std::pair<Id<Group>, Id<Group>>> Copies; // To, from.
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
  // Only copies on the way to such a comparison matter.
  std::set<Id<Group>> Tested;
  for (const Expr &E : P.Exprs)
    if (E.isComparison() && E.Computed != Format::None) {
      bool HasLimit = false;
      for (Id<Expr> Side : E.Operands)
        walk(P, Side, [&](Id<Expr> Part) {
          HasLimit |= P.Exprs[Part].IsLimit;
          return true;
        });
      if (HasLimit)
        Tested.insert({Tied.OfExpr[E.Operands[0]], Tied.OfExpr[E.Operands[1]]});
    }
  while (std::erase_if(Copies, [&](auto Copy) {
    if (!Tested.contains(Copy.first))
      return false;
    Tested.insert(Copy.second);
    Found.Together.push_back({Copy.first, Copy.second});
    return true;
  }))
    continue;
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

/// `(int)(x + 1e-9)` allows for a double's round-off, and no more.
void findNudges(const Program &P, const Groups &Tied, Hazards &Found) {
  for (const Expr &E : P.Exprs) {
    bool Truncates = E.Kind == ExprKind::Cast
                         ? E.Ty.Kind == TypeKind::Integer
                         : P.roleOf(E) == Role::Math &&
                               (E.Text == "floor" || E.Text == "ceil");
    if (!Truncates)
      continue;
    const Expr &Sum = P.Exprs[E.Operands[0]];
    if (Sum.Computed == Format::Double &&
        (Sum.Op == Operator::Add || Sum.Op == Operator::Subtract) &&
        llvm::any_of(Sum.Operands, [&](Id<Expr> Term) {
          double Size = std::abs(P.Exprs[Term].Constant.value_or(0));
          return Size > 0 && Size < 1e-6;
        }))
      walk(P, E.Operands[0], [&](Id<Expr> Part) {
        if (Tied.OfExpr[Part])
          Found.Pins.try_emplace(
              Tied.OfExpr[Part],
              Pin{"it becomes an integer with a margin finer than float's",
                  Sum.At});
        return true;
      });
  }
}

/// Pins the groups, and all that their values are computed from.
void pinWithSources(const Program &P, const Groups &Tied,
                    std::vector<Id<Group>> Pending, const Pin &Why,
                    Hazards &Found) {
  for (std::set<Id<Group>> Visited; !Pending.empty();) {
    Id<Group> Next = Pending.back();
    Pending.pop_back();
    if (!Next || !Visited.insert(Next).second)
      continue;
    Found.Pins.try_emplace(Next, Why);
    for (const Store &Write : Tied.All[Next].Stores)
      walk(P, Write.Value, [&](Id<Expr> Part) {
        Pending.push_back(Tied.OfExpr[Part]);
        return isArithmetic(P.Exprs[Part]) ||
               P.Exprs[Part].Kind == ExprKind::Cast;
      });
  }
}

Id<Decl> variableUnder(const Program &P, Id<Expr> Place) {
  while (P.Exprs[Place].Kind == ExprKind::Index)
    Place = P.Exprs[Place].Operands[0];
  return P.Exprs[Place].Referenced;
}

/// Whether a noted place only ever tells that there was one, as in `at != -1`.
bool isOnlyAMark(const Program &P, const Uses &Links, Id<Decl> Noted) {
  return Noted && P.Decls[Noted].Kind == DeclKind::Local &&
         !P.Decls[Noted].IsReference &&
         (P.Decls[Noted].Ty.Kind == TypeKind::Integer ||
          P.Decls[Noted].Ty.Kind == TypeKind::Array) &&
         llvm::all_of(Links.Mentions[Noted], [&](Id<Expr> Use) {
           Id<Expr> User = Links.Parent[Use];
           for (; User && P.Exprs[User].Kind == ExprKind::Index &&
                  P.Exprs[User].Operands[0] == Use;
                User = Links.Parent[User])
             Use = User;
           if (!User)
             return true;
           const Expr &E = P.Exprs[User];
           if (E.Kind == ExprKind::Assign && E.Op == Operator::None)
             return variableUnder(P, E.Operands[0]) == Noted;
           return E.isComparison() &&
                  P.Exprs[E.Operands[E.Operands[0] == Use]].Constant == -1;
         });
}

/// `if (v[i] > best) best = v[i], at = i;` picks another place once float makes
/// two values equal, which a larger input makes likely.
void findChoicesOfExtremes(const Program &P, const Uses &Links,
                           const Groups &Tied, Hazards &Found) {
  for (const Stmt &S : P.Stmts) {
    if (S.Kind != StmtKind::If || !S.Value)
      continue;
    const Expr &Test = P.Exprs[S.Value];
    if (Test.Op < Operator::Less || Test.Op > Operator::GreaterEqual ||
        Test.Computed != Format::Double)
      continue;
    std::vector<Id<Expr>> Assignments;
    forEachExpr(P, S.Children.front(), [&](Id<Expr> Node) {
      if (P.Exprs[Node].Kind == ExprKind::Assign &&
          P.Exprs[Node].Op == Operator::None &&
          P.Exprs[Node].Operands.size() == 2)
        Assignments.push_back(Node);
    });
    Id<Group> Left = Tied.OfExpr[Test.Operands[0]];
    Id<Group> Right = Tied.OfExpr[Test.Operands[1]];
    bool NotesPlace = false, KeepsExtreme = Left == Right;
    for (Id<Expr> Node : Assignments) {
      Id<Expr> Value = valueStoredBy(P.Exprs[Node]);
      NotesPlace |=
          P.Exprs[Node].Ty.Kind == TypeKind::Integer &&
          !P.Exprs[Value].Constant &&
          !isOnlyAMark(P, Links, variableUnder(P, P.Exprs[Node].Operands[0]));
      KeepsExtreme |= std::minmax(Tied.OfExpr[Node], Tied.OfExpr[Value]) ==
                      std::minmax(Left, Right);
    }
    if (Left && Right && NotesPlace && KeepsExtreme &&
        !(Tied.All[Left].IsScalar && Tied.All[Right].IsScalar))
      pinWithSources(
          P, Tied, {Left, Right},
          {"it decides where an extreme lies, and float makes ties", Test.At},
          Found);
  }
}

} // namespace

Hazards findHazards(const Program &P, const Profile &Seen, const Uses &Links,
                    const Groups &Tied) {
  Hazards All;
  tieSentinels(P, Tied, All);
  tieCompared(P, Tied, All);
  findNudges(P, Tied, All);
  findChoicesOfExtremes(P, Links, Tied, All);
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
      walk(P, Write.Value, [&](Id<Expr> Part) {
        const Expr &Term = P.Exprs[Part];
        if (const char *Reason = hazardOf(P, Term))
          Found.try_emplace(Each, Pin{Reason, Term.At});
        return Term.Ty.isReal() &&
               (isArithmetic(Term) || Term.Kind == ExprKind::Cast);
      });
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
