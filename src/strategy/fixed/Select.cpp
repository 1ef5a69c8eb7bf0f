// Busy operations go to fixed point, and with them what they read and write.
// The rest stays in float, so that conversions land in set-up and output code.
#include "Select.h"
#include "Estimator.h"
#include "Magnitudes.h"
#include "Settle.h"

#include <llvm/ADT/IntEqClasses.h>

namespace amp::fixed {
namespace {

/// Fixed point is so much cheaper that even this share of the float operations
/// shows in what is left.
constexpr double LeastShare = 1e-4;
constexpr double LeastCount = 8;

/// By how much stored values may outgrow the profile. A region can fall back,
/// and so keeps the bits.
constexpr double HeadroomOfState = 3, HeadroomOfRegions = 1.25;

/// In float additions.
double weightOf(const Program &P, const Expr &Operation) {
  Counted Is = floatKindOf(P, Operation);
  return Is == Counted::FloatCall ? 20 : Is == Counted::FloatDivide ? 4 : 1;
}

class Selector {
public:
  Selector(const Code &In, const Evidence &Known)
      : In(In), P(In.P), Known(Known), Sizes(In, Known) {}

  Selection run();

private:
  bool isBusy(Id<Expr> Node) const { return Sizes.factOf(Node).Count >= Busy; }
  bool isSupported(Id<Expr> Node) const;
  void findSources(Id<Expr> Node, std::set<Id<Group>> &Into) const;
  void take(Id<Group> Each, Id<Function> User);
  void takeOperations();
  void takeCopies();
  void describeLoops(Allocation &Made, const std::set<Id<Expr>> &Tops) const;
  std::vector<Part> split() const;
  void refuse(Id<Group> Each, const Pin &Why);

  const Code &In;
  const Program &P;
  const Evidence &Known;
  Magnitudes Sizes;
  double Busy = 0;
  Allocation Whole;
  std::set<Id<Group>> Considered;
  Selection Found;
};

bool Selector::isSupported(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  bool HasForm = E.Kind == ExprKind::Call
                     ? !fixedFunctionOf(P, E).empty()
                     : E.Op >= Operator::Add && E.Op <= Operator::Divide;
  return HasForm && E.Ty.isReal() && E.Computed != Format::Wider &&
         !E.Constant && Sizes.isTame(Node) &&
         (E.Kind == ExprKind::Assign || !E.IsPlace) &&
         (!E.Whole || In.Shared.whyNotEditable(Node).empty()) &&
         llvm::all_of(E.Operands, [&](Id<Expr> Operand) {
           return Sizes.isTame(Operand) &&
                  P.Exprs[Operand].Ty.Real != Format::Wider;
         });
}

/// The groups whose values it passes on unchanged.
void Selector::findSources(Id<Expr> Node, std::set<Id<Group>> &Into) const {
  const Expr &E = P.Exprs[Node];
  if (passesOn(E))
    for (Id<Expr> Operand :
         llvm::drop_begin(E.Operands, E.Kind == ExprKind::Conditional))
      findSources(Operand, Into);
  else if (Id<Group> Of =
               In.Tied
                   .OfExpr[E.Kind == ExprKind::Assign ? E.Operands[0] : Node];
           Of && E.Ty.isReal())
    Into.insert(Of);
}

void Selector::refuse(Id<Group> Each, const Pin &Why) {
  const Group &G = In.Tied.All[Each];
  if (G.Members.empty() || !P.Decls[G.Members[0]].Where)
    return;
  double Work = 0;
  for (Id<Expr> Read : G.Reads)
    Work += Sizes.factOf(Read).Count;
  Found.Refused.push_back(
      {P.describe(G.Members[0]),
       P.locate(Why.Where ? Why.Where : P.Decls[G.Members[0]].Where),
       "not in fixed point, as " + Why.Reason, Work});
}

void Selector::take(Id<Group> Each, Id<Function> User) {
  if ((!Known.IsNamed && !In.isLocalTo(Each, User)) ||
      !Considered.insert(Each).second)
    return;
  if (std::optional<Pin> Why = In.pinOf(Each))
    return refuse(Each, *Why);
  Expected<double> Limit =
      Sizes.limitOf(Each, Known.IsNamed ? HeadroomOfState : HeadroomOfRegions);
  if (!Limit)
    return refuse(Each, {toString(Limit.takeError())});
  // The limit itself must fit, also after rounding.
  Whole.Stored[Each] = {.Frac = 30 - exponentOf(*Limit * 1.001)};
}

void Selector::takeOperations() {
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    if (E.Computed == Format::None || !E.Owner || !isBusy(Node) ||
        !(E.isComparison() || isSupported(Node)))
      continue;
    std::set<Id<Group>> Touched;
    for (Id<Expr> Operand : E.Operands)
      findSources(Operand, Touched);
    if (!E.isComparison()) {
      // One arm of a macro may be idle, and yet shares its text.
      for (Id<Expr> Alike : In.Shared.instancesOf(Node))
        if (P.Exprs[Alike].Op == E.Op && P.Exprs[Alike].Computed == E.Computed)
          Whole.Facts[Alike].Significant = AllBits;
      Id<Expr> User = In.Links.Parent[Node];
      while (User && passesOn(P.Exprs[User]))
        User = In.Links.Parent[User];
      if (User && (P.Exprs[User].Kind == ExprKind::Assign ||
                   P.Exprs[User].Kind == ExprKind::Bind))
        findSources(User, Touched);
    }
    for (Id<Group> Each : Touched)
      take(Each, E.Owner);
  }
}

/// A busy copy would be a busy conversion, unless both its ends agree.
void Selector::takeCopies() {
  for (size_t Before = 0;
       std::exchange(Before, Considered.size()) != Considered.size();)
    for (Id<Group> Each : In.Tied.All.ids())
      for (auto [Node, Given] : In.Tied.All[Each].Stores) {
        std::set<Id<Group>> Ends = {Each};
        bool IsBusy = false;
        if (Given && P.Exprs[Node].Op == Operator::None)
          findSources(Given, Ends);
        if (Ends.size() > 1)
          walk(P, Given,
               [&](Id<Expr> Part) { return !(IsBusy |= isBusy(Part)); });
        if (IsBusy && llvm::any_of(Ends, [&](Id<Group> End) {
              return Whole.Stored.contains(End);
            }))
          for (Id<Group> End : Ends)
            take(End, P.Exprs[Node].Owner);
      }
}

void Selector::describeLoops(Allocation &Made,
                             const std::set<Id<Expr>> &Tops) const {
  // Unrolling pays for its code in the loops that take most of the time.
  constexpr double ShareToUnroll = 0.02, TripsToUnroll = 12;
  for (Id<Expr> Top : Tops)
    for (Id<Stmt> Around = In.loopAround(Top); Around;
         Around = In.Effect.parentOf(Around)) {
      const LoopShape *Loop = isLoop(P, Around) ? In.shapeOf(Around) : nullptr;
      if (!Loop || Made.Loops.contains(Around))
        continue;
      double Work = 0, Operations = 0;
      for (Id<Expr> Step : Loop->Steps)
        walk(P, Step, [&](Id<Expr> Node) {
          if (const Expr &E = P.Exprs[Node]; E.Computed != Format::None) {
            Work += Made.factOf(Node).Count;
            Operations +=
                weightOf(P, E) *
                (Made.factOf(Node).Significant || E.isComparison() ? 1 : 20);
          }
          return true;
        });
      LoopFact Known{Sizes.tripsOf(*Loop)};
      if (Loop->IsPlain && Work >= ShareToUnroll * Found.Operations &&
          Operations <= 10 && (!Known.Trips || Known.Trips >= TripsToUnroll))
        Known.Unroll = Operations <= 3 && Known.Trips >= 32 ? 8 : 4;
      Made.Loops[Around] = Known;
    }
}

/// What one expression computes from is taken or left together.
std::vector<Part> Selector::split() const {
  uint32_t FirstTop = In.Tied.All.size(),
           FirstOwner = FirstTop + P.Exprs.size();
  llvm::IntEqClasses Classes(FirstOwner + P.Functions.size());
  std::set<Id<Expr>> Tops = topsOf(In, Whole);
  for (Id<Expr> Top : Tops) {
    std::optional<uint32_t> First;
    bool IsBusy = false;
    walk(P, Top, [&](Id<Expr> Node) { return !(IsBusy |= isBusy(Node)); });
    auto Join = [&](uint32_t Member) {
      Classes.join(Member, *(First = First.value_or(Member)));
    };
    Join(FirstTop + Top.Index);
    if (Id<Function> Owner = P.Exprs[Top].Owner; Owner && IsBusy)
      Join(FirstOwner + Owner.Index);
    walk(P, Top, [&](Id<Expr> Node) {
      if (Id<Group> Of = In.Tied.OfExpr[Node];
          Whole.Stored.contains(Of) &&
          (Known.IsNamed || In.isLocalTo(Of, P.Exprs[Top].Owner)))
        Join(Of.Index);
      return true;
    });
  }
  Classes.compress();

  std::map<unsigned, Part> Parts;
  std::map<unsigned, std::set<Id<Expr>>> TopsOf;
  std::map<unsigned, std::map<Id<Function>, double>> Owners;
  for (auto [Each, Q] : Whole.Stored)
    Parts[Classes[Each.Index]].Made.Stored[Each] = Q;
  for (Id<Expr> Top : Tops) {
    unsigned Class = Classes[FirstTop + Top.Index];
    TopsOf[Class].insert(Top);
    walk(P, Top, [&](Id<Expr> Node) {
      Fact Seen = Sizes.factOf(Node);
      Seen.Significant = Whole.factOf(Node).Significant;
      for (Id<Expr> Alike : In.Shared.instancesOf(Node))
        Seen.widenTo(Sizes.factOf(Alike));
      if (Seen.Most > 0 || Seen.Count > 0 || Seen.Significant)
        Parts[Class].Made.Facts[Node] = Seen;
      if (const Expr &E = P.Exprs[Node]; Seen.Significant || E.isComparison())
        Owners[Class][E.Owner] += Seen.Count * weightOf(P, E);
      return true;
    });
  }
  std::vector<Part> Listed;
  for (auto &[Class, Each] : Parts) {
    std::pair<double, Id<Function>> Busiest;
    for (auto [Owner, Work] : Owners[Class]) {
      Each.Work += Work;
      Busiest = std::max(Busiest, {Work, Owner});
    }
    if (Each.Work == 0)
      continue;
    const Function &F = P.Functions[Busiest.second];
    Each.Label = fmt::format("fixed point in `{}`{}", F.Name,
                             Owners[Class].size() > 1 ? " and around it" : "");
    Each.Where = P.Decls[F.Result].Where;
    if (!Known.IsNamed)
      Each.Made.Regions[Busiest.second] = Known.Tolerance;
    describeLoops(Each.Made, TopsOf[Class]);
    Listed.push_back(std::move(Each));
  }
  return Listed;
}

Selection Selector::run() {
  for (Id<Expr> Node : P.Exprs.ids())
    if (P.Exprs[Node].Computed != Format::None) {
      Found.Operations += Sizes.factOf(Node).Count;
      Found.Floats[floatKindOf(P, P.Exprs[Node])] += Sizes.factOf(Node).Count;
    }
  Busy = std::max(LeastCount, LeastShare * Found.Operations);
  takeOperations();
  takeCopies();
  if (!Known.IsNamed)
    for (const auto &[Node, Seen] : Whole.Facts)
      Whole.Regions[P.Exprs[Node].Owner] = Known.Tolerance;

  for (Part &Each : split()) {
    std::optional<Pin> Why;
    for (auto [Owner, Tolerance] : Each.Made.Regions)
      Why = In.whyNoRegion(Owner, Each.Made);
    std::map<Id<Group>, Pin> Dropped;
    if (!Why)
      settle(In, Each.Made, Dropped);
    if (!Why && !Known.IsNamed && Each.Made.Regions.empty())
      Why = Pin{"no bound on its error keeps the tolerance"};
    if (Why) {
      Found.Refused.push_back({Each.Label,
                               P.locate(Why->Where ? Why->Where : Each.Where),
                               Why->Reason, Each.Work});
      continue;
    }
    for (const auto &[Group, Reason] : Dropped)
      refuse(Group, Reason);
    Found.Parts.push_back(std::move(Each));
  }
  return std::move(Found);
}

} // namespace

Selection select(const Code &In, const Evidence &Known) {
  return Selector(In, Known).run();
}

Allocation withBits(Allocation Made, int Significant, int Word) {
  for (auto &[Node, Known] : Made.Facts)
    if (Known.Significant) {
      Known.Significant = Significant;
      Known.Word = Word;
    }
  if (Word == 16)
    for (auto &[Each, Q] : Made.Stored)
      Q = {16, Q.Frac - (Q.Bits - 15), 15};
  return Made;
}

} // namespace amp::fixed
