// Offers each busy loop in the best form that it can take, and then each busy
// site that no loop covers.
#include "Actions.h"
#include "Facts.h"
#include "Frame.h"
#include "Lanes.h"
#include "Rewrites.h"
#include "amp/emit/Shipped.h"

namespace amp::math {
namespace {

/// A function's share of the tolerance. Errors of several add up, and later
/// arithmetic enlarges them; if that is too much, the safeguard takes over.
constexpr double Share = 1.0 / 4, SafeShare = 1.0 / 256;
/// Of all work, below which nothing is looked at.
constexpr double Negligible = 0.002;
/// Results that are this far off have lost more than their own rounding.
constexpr unsigned LostBits = 3;

class Proposer {
public:
  explicit Proposer(const Evidence &Known)
      : Known(Known), C(Known.P), P(Known.P), Seen(C, Known) {}

  Offers run(Direction Wanted);

private:
  Expected<std::string> fit(const MathCall &Call, Offer &Into) const;
  Offer offerFor(Id<Stmt> Loop, std::initializer_list<Action> Taken,
                 double Work) const;
  Offer offerFor(Id<Expr> Node, Action Taken, std::string_view What) const;
  void add(Offer Made);
  bool isLong(Id<Stmt> Loop, double Trips) const {
    return Seen.tripsOf(Loop).value_or(Trips) >= Trips;
  }
  template <typename Node, typename Maker>
  bool can(Id<Node> One, Maker Make) const {
    return llvm::expectedToOptional(C.agreed(One, Make)).has_value();
  }

  void searchLoops(Id<Stmt> Node, Direction Wanted);
  bool offerOuter(Id<Stmt> Loop, double Work);
  Error offerLanes(Id<Stmt> Loop);
  void offerPairwise(Id<Stmt> Loop, double Work);
  void offerFasterSite(Id<Expr> Node);
  bool losesDigits(Id<Expr> Node) const;
  void offerBetterSite(Id<Expr> Node);

  const Evidence &Known;
  const Code C;
  const Program &P;
  const Facts Seen;
  /// Of the function in hand.
  BuildFacts Build;
  double Threshold = 0;
  /// What an offered loop already takes care of.
  std::set<Id<Expr>> Covered;
  Offers Found;
};

Expected<std::string> Proposer::fit(const MathCall &Call, Offer &Into) const {
  FunctionRequest Wanted = AMP_TRY(Seen.requestFor(Call));
  for (auto [List, Part] :
       {std::pair(&Into.Chosen, Share), std::pair(&Into.Safeguards, SafeShare)})
    List->insert(choiceOf(
        Action::Fit,
        fmt::format("{} {} {:.3g}", subjectOf(C, Call.Node), Wanted.str(),
                    std::min(Part * Known.Tolerance, LoosestBound))));
  return Wanted.Name;
}

Offer Proposer::offerFor(Id<Stmt> Loop, std::initializer_list<Action> Taken,
                         double Work) const {
  Offer Made{.Label = fmt::format("a loop in `{}`",
                                  P.Functions[C.Effect.ownerOf(Loop)].Name),
             .Where = P.locate(P.Stmts[Loop].Whole),
             .Work = Work};
  for (Action Each : Taken)
    if (Each != Action::Avx2 ||
        (Build.IsBaseline && can(Loop, [&](Id<Stmt> One) {
           return withAttribute(C, One, Avx2Macro);
         })))
      Made.Chosen.insert(choiceOf(Each, subjectOf(C, Loop)));
  return Made;
}

Offer Proposer::offerFor(Id<Expr> Node, Action Taken,
                         std::string_view What) const {
  const Expr &E = P.Exprs[Node];
  return {.Chosen = {choiceOf(Taken, subjectOf(C, Node))},
          .Label = fmt::format("{} in `{}`", What, P.Functions[E.Owner].Name),
          .Where = P.locate(E.At),
          .Work = Seen.workOf(Node)};
}

void Proposer::add(Offer Made) {
  if (Made.Chosen.empty())
    return;
  auto Same = llvm::find_if(Found.Open, [&](const Offer &Each) {
    return Each.Chosen == Made.Chosen;
  });
  if (Same != Found.Open.end())
    Same->Work += Made.Work;
  else if (Build.Obstacle.empty())
    Found.Open.push_back(std::move(Made));
  else
    Found.Refused.push_back(
        {Made.Label, Made.Where, Build.Obstacle, Made.Work});
}

bool Proposer::offerOuter(Id<Stmt> Loop, double Work) {
  bool Pays = isLong(Loop, Lanes);
  forEachStmt(C.P, Loop, [&](Id<Stmt> Each) {
    Pays &= !isLoop(P, Each) || isLong(Each, Lanes / 2.0);
  });
  // Calls gain more from lanes of their own.
  for (Id<Expr> Node : C.nodesIn(Loop))
    if (std::optional<MathCall> Call = mathCallAt(C, Node))
      Pays &= Call->Kind != CallKind::Fitted || Seen.workOf(Node) < Work / 8;
  if (!Pays ||
      !can(Loop, [&](Id<Stmt> Each) { return sideBySide(C, Each, {}); }))
    return false;
  add(offerFor(Loop, {Action::Outer, Action::Avx2}, Work));
  return true;
}

Error Proposer::offerLanes(Id<Stmt> Loop) {
  VectorLoop Vector = AMP_TRY(vectorLoopOf(C, Loop));
  double Work =
      Seen.workOf(C.nodesIn(Loop)) + Seen.workOf(Vector.Helpers.Nodes);
  bool HasCalls = Vector.has(CallKind::Fitted);
  bool Rounds = HasCalls || Vector.has(Fold::Sum) || !Vector.Divisions.empty();
  if (!isLong(Loop, Rounds ? Lanes * 1.5 : Lanes))
    return fail("it makes too few trips at a time");
  if (!Rounds && !Vector.has(Fold::Least) && !Vector.has(Fold::Greatest) &&
      llvm::none_of(Vector.Calls, [](const MathCall &Each) {
        return Each.Name.starts_with("fm");
      })) {
    // The compiler can do the rest.
    if (!Vector.has(CallKind::Other) &&
        llvm::all_of(Vector.Trip.Accesses,
                     [](const Access &Each) { return Each.IsLinear; }) &&
        can(Loop, [&](Id<Stmt> Each) {
          return withAttribute(C, Each, VectoriseMacro);
        }))
      add(Build.IsTimid
              ? offerFor(Loop, {Action::Vectorise, Action::Avx2}, Work)
              : offerFor(Loop, {Action::Avx2}, Work));
    return Error::success();
  }
  if (Rounds && Known.Tolerance == 0)
    return fail("the tolerance is 0");

  Offer Made = offerFor(
      Loop,
      {HasCalls || !Vector.has(Fold::Sum) ? Action::Lanes : Action::Split,
       Action::Avx2},
      Work);
  AMP_TRY(C.agreed(Loop, [&](Id<Stmt> Each) -> Expected<Change> {
    return inLanes(C, AMP_TRY(vectorLoopOf(C, Each)), Summing::Split,
                   [&](const MathCall &Call) { return fit(Call, Made); }, {});
  }));
  add(Made);
  // In its own order, a long sum in float keeps the original's round-off.
  if (HasCalls && Vector.has(Fold::Sum)) {
    Offer Sums = offerFor(Loop, {Action::Split}, Work / 4);
    Sums.Label = "the sums of " + Sums.Label;
    Sums.Risk = 1;
    add(Sums);
  }
  for (const MathCall &Each : Vector.Calls)
    Covered.insert(Each.Node);
  return Error::success();
}

void Proposer::offerPairwise(Id<Stmt> Loop, double Work) {
  std::optional<VectorLoop> Vector =
      llvm::expectedToOptional(vectorLoopOf(C, Loop));
  if (!Vector || !Vector->has(Fold::Sum) || !isLong(Loop, 4 * Lanes) ||
      !can(Loop, [&](Id<Stmt> Each) -> Expected<Change> {
        return inLanes(C, AMP_TRY(vectorLoopOf(C, Each)), Summing::Accurately,
                       nullptr, {});
      }))
    return;
  add(offerFor(Loop, {Action::Pairwise}, Work));
  for (const Reduction &Each : Vector->Reductions)
    for (Id<Expr> Mention : Each.Mentions)
      Covered.insert(C.userOf(Mention));
}

void Proposer::searchLoops(Id<Stmt> Node, Direction Wanted) {
  if (isLoop(P, Node) && P.Stmts[Node].Whole) {
    std::vector<Id<Expr>> Nodes = C.nodesIn(Node);
    std::vector<Id<Function>> Called;
    for (Id<Expr> Each : Nodes)
      if (P.Exprs[Each].Kind == ExprKind::Call)
        Called.push_back(P.Exprs[Each].Callee);
    double Work = Seen.workOf(Nodes), InCalls = 0;
    for (Id<Function> Each : reachableFrom(P, C.Links, Called))
      InCalls += Seen.workOf(C.Links.Nodes[Each]);
    // Digits can be lost where no time is spent.
    if (Wanted == Direction::Faster ? Work + InCalls <= Threshold
                                    : llvm::none_of(Nodes, [&](Id<Expr> Each) {
                                        return Seen.siteOf(Each);
                                      }))
      return;
    unsigned Loops = 0;
    forEachStmt(C.P, Node, [&](Id<Stmt> Each) { Loops += isLoop(P, Each); });
    if (Wanted == Direction::MoreAccurate) {
      offerPairwise(Node, Work);
    } else if (Loops > 1) {
      if (offerOuter(Node, Work))
        return;
    } else if (Error Failure = offerLanes(Node)) {
      Offer Made = offerFor(Node, {Action::Reorder}, Work);
      std::string Reason = toString(std::move(Failure));
      if (Known.Tolerance > 0 &&
          can(Node, [&](Id<Stmt> Each) { return withShorterChains(C, Each); }))
        add(Made);
      else if (Work > Threshold)
        Found.Refused.push_back({Made.Label, Made.Where,
                                 "it is not run in blocks: " + Reason, Work});
    }
  }
  for (Id<Stmt> Child : P.Stmts[Node].Children)
    searchLoops(Child, Wanted);
}

void Proposer::offerFasterSite(Id<Expr> Node) {
  if (Known.Tolerance == 0)
    return;
  std::optional<MathCall> Call = mathCallAt(C, Node);
  if (!Call) {
    if (can(Node, [&](Id<Expr> Each) { return multiplied(C, Each); }))
      add(offerFor(Node, Action::Reciprocal, "a division"));
    return;
  }
  // Alone, a root is an instruction; and compilers know what a square is.
  if (Call->Name.ends_with("sqrt") || Call->Exponent == 1 ||
      Call->Exponent == 2 ||
      (Call->Kind != CallKind::Fitted && Call->Kind != CallKind::Product))
    return;
  Offer Made =
      offerFor(Node, Action::Inline,
               fmt::format("`{}`", Call->Name == "power" ? "pow" : Call->Name));
  Expected<Change> Done = C.agreed(Node, [&](Id<Expr> Each) {
    return inlined(C, Each,
                   [&](const MathCall &One) { return fit(One, Made); });
  });
  if (Done)
    add(Made);
  else
    Found.Refused.push_back(
        {Made.Label, Made.Where, toString(Done.takeError()), Made.Work});
}

bool Proposer::losesDigits(Id<Expr> Node) const {
  const SiteProfile &Site = *Seen.siteOf(Node);
  if (P.Exprs[Node].Kind != ExprKind::Call)
    return Site.MaxCancelledBits >= LostBits;
  bool LeavesRange = false;
  walk(P, Node, [&](Id<Expr> Part) {
    const SiteProfile *Of = Seen.siteOf(Part);
    return !(LeavesRange |=
             Of && Of->Infinities + Of->Underflows + Of->Subnormals > 0);
  });
  return LeavesRange ||
         Site.MaxError >
             std::ldexp(1, LostBits - (Site.Native == Format::Float ? 24 : 53));
}

void Proposer::offerBetterSite(Id<Expr> Node) {
  Id<Expr> User = C.userOf(Node);
  bool IsStored = User && P.Exprs[User].Kind == ExprKind::Assign &&
                  P.Exprs[User].Op == Operator::None;
  Id<Expr> Store = IsStored ? User : Node;
  if (Seen.siteOf(Node)->Count >= Lanes && !Covered.contains(Store) &&
      can(Store, [&](Id<Expr> Each) { return compensated(C, Each); })) {
    Offer Made = offerFor(Store, Action::Compensate, "a sum");
    // It takes seven additions where a wider sum takes one.
    Made.Work = 7 * Seen.workOf(Node);
    add(Made);
  } else if (losesDigits(Node) &&
             (P.Exprs[Node].Kind == ExprKind::Call || Seen.linksLibm()) &&
             can(Node, [&](Id<Expr> Each) { return mended(C, Each); })) {
    add(offerFor(Node, Action::Mend, "a formula"));
  }
}

Offers Proposer::run(Direction Wanted) {
  std::vector<Id<Function>> Own;
  for (Id<Function> Each : P.Functions.ids()) {
    const Function &F = P.Functions[Each];
    Threshold += Negligible * Seen.workOf(C.Links.Nodes[Each]);
    if (!F.Definitions.empty() && F.Definitions[0].Extent &&
        !F.Name.starts_with("amp_") &&
        (Known.Timed.empty() || Known.Timed.contains(Each) ||
         Wanted == Direction::MoreAccurate))
      Own.push_back(Each);
  }
  for (Id<Function> Each : Own) {
    Build = Seen.buildOf(Each);
    for (const Definition &Defined : P.Functions[Each].Definitions)
      searchLoops(Defined.Body, Wanted);
  }
  for (Id<Function> Each : Own) {
    Build = Seen.buildOf(Each);
    for (Id<Expr> Node : C.Links.Nodes[Each]) {
      if (!P.Exprs[Node].Site || !Seen.siteOf(Node) || Covered.contains(Node))
        continue;
      if (Wanted == Direction::MoreAccurate)
        offerBetterSite(Node);
      else if (Seen.workOf(Node) > Threshold)
        offerFasterSite(Node);
    }
  }
  return std::move(Found);
}

} // namespace

Offers propose(const Evidence &Known, Direction Wanted) {
  // Without an FPU there are no lanes, and a polynomial is no bargain.
  return Known.Machine ? Offers() : Proposer(Known).run(Wanted);
}

} // namespace amp::math
