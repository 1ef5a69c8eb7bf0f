#include "Magnitudes.h"
#include "amp/profile/Reads.h"

using llvm::StringRef;

namespace amp::fixed {
namespace {

/// It leaves room for headroom and products within the exponents that we
/// handle.
bool isHeld(double Size) {
  return Size == 0 || std::abs(std::log2(Size)) < MostExponent - 8;
}

Program withoutOtherBuilds(Program P) {
  P.Inactive.clear();
  return P;
}

/// Of `// amp: range(-1, 1)` on the line of a declaration, or alone above it.
/// Infinite if it cannot be read.
std::optional<double> annotationAt(const Program &P, const Span &Where) {
  auto [Before, After] =
      std::pair(StringRef(P.Files[Where.File].Text).take_front(Where.Begin),
                StringRef(P.Files[Where.File].Text).drop_front(Where.Begin));
  StringRef Above = Before.take_front(Before.rfind('\n') + 1)
                        .drop_back(Before.contains('\n'));
  Above = Above.substr(Above.rfind('\n') + 1).ltrim();
  if (!Above.starts_with("//") && !Above.starts_with("/*"))
    Above = "";
  for (StringRef Line : {After.split('\n').first, Above})
    if (StringRef Said = Line.split("amp: range").second; !Said.empty()) {
      auto [Low, High] = Said.ltrim(" (").split(')').first.split(',');
      double A = 0, B = 0;
      bool IsRead = llvm::to_float(Low.trim(" f"), A) &&
                    llvm::to_float(High.trim(" f"), B) && A < B;
      return IsRead ? std::max(-A, B) : INFINITY;
    }
  return std::nullopt;
}

} // namespace

Magnitudes::Magnitudes(const Code &In, const Evidence &Known)
    : In(In), P(In.P), Known(Known), AsBuilt(withoutOtherBuilds(P)),
      Proved(AsBuilt) {
  for (const SiteProfile &Site : Known.Seen.Sites)
    if (Site.Op == Operation::Convert)
      Conversions.emplace(Site.Where, &Site);
  readAnnotations();
}

/// An annotation also speaks for what is computed from its group.
void Magnitudes::readAnnotations() {
  constexpr int Rounds = 6;
  double Most = 1;
  for (Id<Decl> Each : P.Decls.ids())
    if (Id<Group> Of = In.Tied.OfDecl[Each]; Of && P.Decls[Each].Where)
      if (std::optional<double> Size = annotationAt(P, P.Decls[Each].Where))
        Annotated[Of] = std::max(Annotated[Of], *Size);
  for (auto [Each, Size] : Annotated)
    if (double Seen = seenOf(Each); Seen > 0 && Size > Seen && isHeld(Size))
      Most = std::max(Most, Growths[Each] = Size / Seen);
  for (int Round = 0; Round < Rounds && Most > 1; ++Round)
    for (Id<Group> Each : In.Tied.All.ids())
      for (auto [Node, Given] : In.Tied.All[Each].Stores)
        if (Given && !Annotated.contains(Each)) {
          double Growth = std::min(growthOf(Given), Most * Most);
          Growths[Each] = std::max({Growths[Each], Growth, 1.0});
        }
}

double Magnitudes::growthOf(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (Growths.empty() || !E.Ty.isReal())
    return 1;
  if (auto Own = Growths.find(In.Tied.OfExpr[Node]); Own != Growths.end())
    return Own->second;
  std::string Function = fixedFunctionOf(P, E);
  if (Function == "sin" || Function == "cos" || Function == "log")
    return 1;
  double Growth = 1;
  for (Id<Expr> Operand :
       llvm::ArrayRef(E.Operands).drop_back(E.Op == Operator::Divide))
    Growth = E.Op == Operator::Multiply ? Growth * growthOf(Operand)
                                        : std::max(Growth, growthOf(Operand));
  return Function == "sqrt" ? std::sqrt(Growth) : Growth;
}

const SiteProfile *Magnitudes::siteOf(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (E.Computed != Format::None)
    return Known.Seen.find(E.Site, E.Computed);
  if (E.LoadSite)
    return Known.Seen.find(rangeSiteOf(E.LoadSite), E.Ty.Real);
  // Of an integer, the profile knows where it became a real.
  Id<Expr> User = In.Links.Parent[Node];
  const SiteProfile *Largest = nullptr;
  if (E.Ty.Kind == TypeKind::Integer && !E.Constant && E.At && User &&
      !P.Exprs[User].IsRead && P.Exprs[User].Ty.isReal())
    for (const Span &Place :
         {E.At, E.IsParenthesised && E.Whole ? E.Whole : E.At})
      for (const auto &[Where, Site] :
           llvm::make_range(Conversions.equal_range(P.locate(Place))))
        if (!Largest || Site->MaxMagnitude > Largest->MaxMagnitude)
          Largest = Site;
  return Largest;
}

double Magnitudes::seenOf(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (E.Constant || E.IsLimit)
    return std::abs(E.Constant.value_or(INFINITY));
  if (const SiteProfile *Site = siteOf(Node))
    return Site->NaNs || Site->Infinities ? INFINITY : Site->MaxMagnitude;
  double Seen = 0;
  if (passesOn(E) || E.Kind == ExprKind::Assign || E.Kind == ExprKind::Bind)
    for (Id<Expr> Operand :
         llvm::drop_begin(E.Operands, E.Kind == ExprKind::Conditional))
      Seen = std::max(Seen, seenOf(Operand));
  return Seen;
}

double Magnitudes::seenOf(Id<Group> Each) const {
  const Group &G = In.Tied.All[Each];
  double Seen = 0;
  for (Id<Expr> Read : G.Reads)
    Seen = std::max(Seen, seenOf(Read));
  for (auto [Node, Given] : G.Stores)
    Seen = std::max(
        Seen,
        seenOf(P.Exprs[Node].Op != Operator::None || !Given ? Node : Given));
  return Seen;
}

bool Magnitudes::isTame(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (E.Kind == ExprKind::Cast && E.Ty.isReal() && !E.Constant && !E.IsLimit)
    return isTame(E.Operands[0]);
  if (E.Ty.Bits > 16 && !E.Constant && !siteOf(Node))
    return false;
  return isHeld(seenOf(Node));
}

Fact Magnitudes::factOf(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  const SiteProfile *Site = E.Constant ? nullptr : siteOf(Node);
  if (!Site)
    return {};
  Fact Seen;
  if (Known.Timed.empty() || Known.Timed.contains(E.Owner))
    Seen.Count = Site->Count;
  double Most = Site->MaxMagnitude * growthOf(Node);
  // A counter or a sample is often bounded, not far above what the runs had.
  if (double Bound = E.Ty.isReal() ? 0 : Proved.of(Node).magnitude();
      Bound <= 256 * Most)
    Most = std::max(Most, Bound / 4);
  if (Most > 0) {
    Seen.Largest = Most;
    Seen.Smallest = Site->MinMagnitude;
    Seen.Most = std::ldexp(1, exponentOf(Most));
    Seen.Least = std::ldexp(1, std::clamp(std::ilogb(Site->MinMagnitude),
                                          -MostExponent, MostExponent));
  }
  Seen.MayBeZero = Site->Name != ReadName || Site->LeastArguments.empty() ||
                   Site->LeastArguments[0] * Site->GreatestArguments[0] <= 0;
  return Seen;
}

Expected<double> Magnitudes::limitOf(Id<Group> Each, double Headroom) const {
  const Group &G = In.Tied.All[Each];
  if (auto Said = Annotated.find(Each); Said != Annotated.end()) {
    if (!isHeld(Said->second))
      return fail("its annotation is not `range(LOW, HIGH)` with two rising "
                  "numbers within 2^32");
    return Said->second;
  }
  double Seen = seenOf(Each), Computed = 0, Bound = 0;
  if (!isHeld(Seen))
    return fail("its values are not finite, or too far from 1");
  bool IsConstant = true;
  for (auto [Node, Given] : G.Stores)
    if (!Given || !P.Exprs[Given].Constant ||
        P.Exprs[Node].Op != Operator::None) {
      IsConstant = false;
      Computed = std::max(Computed, seenOf(Given ? Given : Node));
    }
  if (IsConstant)
    return Seen > 0 ? Seen : 1;
  if (Computed > 0 && Seen > 0x1p16 * Computed)
    return fail("it starts from a constant far larger than its other values");

  // A proved range spares the handler for all inputs, which is worth some bits.
  for (Id<Decl> Member : G.Members)
    Bound = std::max(Bound, Proved.of(Member).magnitude());
  Seen *= Growths.contains(Each) ? Growths.at(Each) : 1;
  if (Bound > 0 && Bound >= Seen && Bound <= (Seen > 0 ? 32 * Seen : 0x1p20))
    return Bound;
  return Seen > 0 ? Headroom * Seen : 1;
}

int64_t Magnitudes::tripsOf(const LoopShape &Loop) const {
  double Trips = Proved.mostTripsOf(P.Stmts[Loop.Whole].Children.back());
  // No subscript may leave its array.
  for (Id<Expr> Step : Loop.Steps)
    walk(P, Step, [&](Id<Expr> Node) {
      const Expr &E = P.Exprs[Node];
      if (E.Kind == ExprKind::Index &&
          P.Exprs[E.Operands[1]].Referenced == Loop.Counter)
        if (const Expr &Array = P.Exprs[E.Operands[0]];
            Array.Ty.Length > 1 && Array.Kind != ExprKind::Member)
          Trips = std::min<double>(Trips, Array.Ty.Length);
      return E.Kind != ExprKind::Conditional && E.Op != Operator::And &&
             E.Op != Operator::Or;
    });
  return Trips < 0x1p24 ? Trips : 0;
}

} // namespace amp::fixed
