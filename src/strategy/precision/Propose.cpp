// Turns groups into offers. Memory is offered group by group. A function's
// scalars go together, since mixing them only adds conversions; but each sum
// stands alone, as it is what most often needs the wider format.
#include "Decisions.h"
#include "amp/analysis/FixedValues.h"
#include "amp/model/Copies.h"
#include "amp/profile/Cost.h"

#include <llvm/ADT/IntEqClasses.h>

namespace amp::precision {
namespace {

class Proposer {
public:
  Proposer(const Evidence &Known, Direction Wanted)
      : Known(Known), P(withCopiedHelpers(Known.P)), Links(P), Tied(P, Links),
        From(Wanted == Direction::Faster ? Format::Double : Format::Float),
        To(Wanted == Direction::Faster ? Format::Float : Format::Double) {
    for (Id<Expr> Node : P.Exprs.ids()) {
      const Expr &E = P.Exprs[Node];
      ++Instances[E.Site];
      if (isComplexArithmetic(P, E) && isTimed(E))
        Uncounted.insert(Tied.OfExpr[Node]);
    }
  }

  Offers run();

private:
  const SiteProfile *siteOf(Id<Expr> Node) const {
    return Known.Seen.find(P.Exprs[Node].Site, P.Exprs[Node].Computed);
  }
  bool isTimed(const Expr &E) const;
  double workAt(Id<Expr> Node) const;
  /// The node and the arithmetic that computes its value.
  std::vector<Id<Expr>> termsOf(Id<Expr> Node) const;
  bool accumulates(Id<Group> Each) const;
  std::vector<SiteId> untestedLoadsOf(Id<Group> Each) const;
  Offer offerOf(Id<Group> Each) const;

  std::vector<std::vector<Id<Group>>> bundle(const Hazards &Found) const;
  void offerPromotions(Offers &Found) const;
  void offerFloatArithmetic(Offers &Found) const;

  const Evidence &Known;
  const Program P;
  Uses Links;
  Groups Tied;
  mutable FixedValues Fixed{P, Links, Tied};
  Format From, To;
  std::map<SiteId, unsigned> Instances;
  /// Those in complex arithmetic, which the profiler does not see.
  std::set<Id<Group>> Uncounted;
};

bool Proposer::isTimed(const Expr &E) const {
  Id<Function> Owner = E.Owner && P.Functions[E.Owner].CopyOf
                           ? P.Functions[E.Owner].CopyOf
                           : E.Owner;
  return Known.Timed.empty() || Known.Timed.contains(Owner);
}

double Proposer::workAt(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  const SiteProfile *Site = siteOf(Node);
  if (!Site || !isTimed(E))
    return 0;
  // The profile cannot tell a site's copies and instances apart.
  return costOf(*Site) * Site->Count / Instances.at(E.Site);
}

std::vector<Id<Expr>> Proposer::termsOf(Id<Expr> Node) const {
  std::vector<Id<Expr>> Terms;
  walk(P, Node, [&](Id<Expr> Part) {
    Terms.push_back(Part);
    return Part == Node || isArithmetic(P.Exprs[Part]) ||
           P.Exprs[Part].Kind == ExprKind::Cast;
  });
  return Terms;
}

bool Proposer::accumulates(Id<Group> Each) const {
  return llvm::any_of(Tied.All[Each].Stores, [&](const Store &Write) {
    const Expr &E = P.Exprs[Write.Node];
    auto IsSum = [](const Expr &Of) {
      return Of.Op == Operator::Add || Of.Op == Operator::Subtract;
    };
    return IsSum(E) ||
           (Write.Value && IsSum(P.Exprs[Write.Value]) &&
            llvm::any_of(P.Exprs[Write.Value].Operands, [&](Id<Expr> Term) {
              return Tied.OfExpr[Term] == Each;
            }));
  });
}

std::vector<SiteId> Proposer::untestedLoadsOf(Id<Group> Each) const {
  std::vector<SiteId> Loads;
  for (Id<Expr> Read : Tied.All[Each].Reads)
    if (const SiteProfile *Load =
            Known.Seen.find(P.Exprs[Read].LoadSite, Format::Double)) {
      if (Load->Inexact)
        return {};
      Loads.push_back(Load->Id);
    }
  return Fixed.isFixed(Each) ? std::vector<SiteId>() : Loads;
}

Offer Proposer::offerOf(Id<Group> Each) const {
  const Group &G = Tied.All[Each];
  const Decl &Leader = P.Decls[G.Members.front()];
  Offer Made{.Chosen = {storeAs(P, G.Members.front(), To)},
             .Label = P.describe(G.Members.front()),
             .Where = P.locate(Leader.Where
                                   ? Leader.Where
                                   : P.Spellings[Leader.Spellings[0]].Where),
             .Ran = false,
             .MovesMemory = !G.IsScalar};
  Made.FollowsAlias = llvm::all_of(G.Members, [&](Id<Decl> Member) {
    return llvm::all_of(P.Decls[Member].Spellings, [&](Id<Spelling> Spelled) {
      return P.headOf(Spelled).Source || !P.headOf(Spelled).Where;
    });
  });

  // A list is one node for many stores.
  std::set<Id<Expr>> Storing, Touched;
  for (const Store &Write : G.Stores)
    Storing.insert(Write.Node);
  for (Id<Expr> Node : Storing)
    for (Id<Expr> Term : termsOf(Node)) {
      Touched.insert(Term);
      if (const SiteProfile *Site = siteOf(Term))
        Made.Risk = std::max<double>(Made.Risk, Site->MaxCancelledBits);
    }
  double Writing = 0;
  for (Id<Expr> Node : Touched)
    Writing += workAt(Node);
  for (Id<Expr> Node : G.Reads)
    for (Node = Links.Parent[Node];
         Node && (isArithmetic(P.Exprs[Node]) ||
                  P.Exprs[Node].Computed != Format::None ||
                  P.Exprs[Node].Kind == ExprKind::Cast);
         Node = Links.Parent[Node])
      Touched.insert(Node);
  for (Id<Expr> Node : Touched) {
    Made.Work += workAt(Node);
    Made.Ran |= siteOf(Node) != nullptr;
    if (To == Format::Float && !G.IsScalar && siteOf(Node) &&
        P.Exprs[Node].Computed == Format::Double)
      Made.Safeguards.insert(promote(P.Exprs[Node].Site));
  }
  // A value that is only passed on runs with the function that passes it.
  if (Leader.Kind == DeclKind::Result)
    Made.Ran |= llvm::any_of(Links.Nodes[Leader.Owner], [&](Id<Expr> Node) {
      return siteOf(Node) || Known.Seen.find(P.Exprs[Node].LoadSite, G.Real);
    });
  for (Id<Expr> Read : G.Reads)
    Made.Ran |= Known.Seen.find(P.Exprs[Read].LoadSite, G.Real) != nullptr;
  Made.IsMostlyRead = 200 * Writing < Made.Work;
  // Only a trial can tell what these are worth, so they rank with the busiest.
  if (Uncounted.contains(Each)) {
    Made.Ran = true;
    Made.Work = std::max(Made.Work, 1.0);
    for (const SiteProfile &Site : Known.Seen.Sites)
      Made.Work = std::max<double>(Made.Work, Site.Count);
  }
  // A long sum loses about as many bits as a bad cancellation.
  if (G.IsScalar && accumulates(Each))
    Made.Risk += 24;
  if (To == Format::Float)
    Made.UntestedLoads = untestedLoadsOf(Each);
  return Made;
}

/// One offer for each expression that rounds in float: part of one would have
/// to be rounded back at once.
void Proposer::offerPromotions(Offers &Found) const {
  std::map<Location, Offer> ByLine;
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    const SiteProfile *Site = siteOf(Node);
    if (!Site || E.Computed != Format::Float || E.isComparison() ||
        (E.Owner && !P.Functions[E.Owner].IsInScope))
      continue;
    Id<Expr> Root = Node;
    while (Links.Parent[Root])
      Root = Links.Parent[Root];
    Location Line = P.locate(P.Exprs[Root].At);
    Line.Column = 1;
    Offer &Made = ByLine[Line];
    Made.Chosen.insert(promote(E.Site));
    Made.Label = "the arithmetic";
    Made.Where = Line;
    Made.Work += workAt(Node);
    Made.Risk = std::max<double>(Made.Risk, Site->MaxCancelledBits);
  }
  for (auto &[Line, Made] : ByLine)
    Found.Open.push_back(std::move(Made));
}

/// Float code that a constant or a libm call drags into double.
void Proposer::offerFloatArithmetic(Offers &Found) const {
  auto IsFloat = [&](Id<Expr> Term) {
    return P.Exprs[Term].Ty.isReal() && P.Exprs[Term].Ty.Real == Format::Float;
  };
  for (Id<Function> Within : P.Functions.ids()) {
    const Function &F = P.Functions[Within];
    Offer Made{
        .Chosen = {keepInFloat(F)},
        .Label = fmt::format("the double arithmetic on floats in `{}`", F.Name),
        .Where = P.locate(P.Decls[F.Result].Where)};
    for (Id<Expr> Node : Links.Nodes[Within])
      if (P.Exprs[Node].Computed == Format::Double &&
          llvm::any_of(termsOf(Node), IsFloat))
        Made.Work += workAt(Node);
    if (Made.Work > 0 && F.IsInScope && !F.CopyOf)
      Found.Open.push_back(std::move(Made));
  }
}

void mergeInto(Offer &Whole, Offer Part) {
  Whole.Chosen.merge(Part.Chosen);
  Whole.Work += Part.Work;
  Whole.Risk = std::max(Whole.Risk, Part.Risk);
  Whole.Safeguards.merge(Part.Safeguards);
  Whole.Ran |= Part.Ran;
  Whole.IsMostlyRead &= Part.IsMostlyRead;
  Whole.MovesMemory |= Part.MovesMemory;
  Whole.FollowsAlias &= Part.FollowsAlias;
  llvm::append_range(Whole.UntestedLoads, Part.UntestedLoads);
}

/// The groups that can change, in sets that have to change together.
std::vector<std::vector<Id<Group>>>
Proposer::bundle(const Hazards &Found) const {
  auto IsNamed = [&](Id<Group> Each) {
    const Group &G = Tied.All[Each];
    return G.Real == From && !G.Members.empty() &&
           (P.Decls[G.Members[0]].Where ||
            !P.Decls[G.Members[0]].Spellings.empty());
  };
  llvm::IntEqClasses Classes(Tied.All.size());
  for (const std::set<Id<Group>> &Some : Found.Together)
    for (Id<Group> Each : Some)
      Classes.join(Some.begin()->Index, Each.Index);
  Subjects Named = subjectsOf(P, Tied);
  for (Id<Group> Each : Tied.All.ids())
    if (const Group &G = Tied.All[Each]; IsNamed(Each) && !G.Pinned)
      for (Id<Group> Namesake : Named[storeAs(P, G.Members[0], To).Subject])
        if (!Tied.All[Namesake].Pinned)
          Classes.join(Each.Index, Namesake.Index);
  Classes.compress();
  std::vector<std::vector<Id<Group>>> Bundles(Classes.getNumClasses());
  for (Id<Group> Each : Tied.All.ids())
    if (IsNamed(Each))
      Bundles[Classes[Each.Index]].push_back(Each);
  std::erase_if(Bundles, [](const auto &Bundle) { return Bundle.empty(); });
  return Bundles;
}

Offers Proposer::run() {
  Hazards Dangers;
  if (To == Format::Float)
    Dangers = findHazards(P, Known.Seen, Links, Tied);
  Offers Found;
  std::map<std::string, size_t> ScalarsOf;
  for (const std::vector<Id<Group>> &Bundle : bundle(Dangers)) {
    std::vector<Offer> Parts;
    std::optional<Pin> Why;
    std::string Cause;
    bool IsInScope = false;
    for (Id<Group> Each : Bundle) {
      const Group &G = Tied.All[Each];
      Parts.push_back(offerOf(Each));
      if (!Why && (G.Pinned || Dangers.Pins.contains(Each))) {
        Why = G.Pinned ? *G.Pinned : Dangers.Pins[Each];
        Cause = Parts.back().Label;
      }
      IsInScope |= llvm::any_of(G.Members, [&](Id<Decl> Member) {
        return P.Decls[Member].IsInScope;
      });
    }
    Id<Function> Owner = P.Decls[Tied.All[Bundle.front()].Members[0]].Owner;
    // Calls of a function with an overload for each format move to the other.
    if (Why && Bundle.size() == 1 && Owner &&
        P.Functions[Owner].Does == Role::Math)
      continue;
    if (Why || !IsInScope) {
      for (const Offer &Part : Parts)
        Found.Refused.push_back(
            {Part.Label, Why && Why->Where ? P.locate(Why->Where) : Part.Where,
             !Why ? "--only leaves it out"
             : Part.Label == Cause
                 ? Why->Reason
                 : fmt::format("it must agree with {}, and {}", Cause,
                               Why->Reason),
             Part.Work});
      continue;
    }
    // The busiest part names the whole.
    std::iter_swap(Parts.begin(),
                   std::ranges::max_element(Parts, {}, &Offer::Work));
    Offer Made = std::move(Parts.front());
    for (Offer &Part : llvm::drop_begin(Parts))
      mergeInto(Made, std::move(Part));
    if (To == Format::Float && !Made.MovesMemory && Owner &&
        !accumulates(Bundle.front())) {
      const std::string &Name = P.Functions[Owner].Name;
      auto [Merged, IsFirst] = ScalarsOf.try_emplace(Name, Found.Open.size());
      if (!IsFirst) {
        mergeInto(Found.Open[Merged->second], std::move(Made));
        Found.Open[Merged->second].Label =
            fmt::format("the scalars of `{}`", Name);
        continue;
      }
    }
    Found.Open.push_back(std::move(Made));
  }
  if (To == Format::Float)
    offerFloatArithmetic(Found);
  else
    offerPromotions(Found);
  return Found;
}

} // namespace

Offers propose(const Evidence &Known, Direction Wanted) {
  return Proposer(Known, Wanted).run();
}

} // namespace amp::precision
