// Offers each function's operators, and tells the pass which lines are hot.
#include "Select.h"
#include "amp/strategy/operators/Operators.h"
#include "amp/trial/Target.h"

namespace amp::operators {
namespace {

/// A line with less of the work gains too little from inlining.
constexpr double HotShare = 0.001;

Choice choose(const char *Action, std::string Subject) {
  return {std::string(Name), Action, std::move(Subject)};
}

class Counts {
public:
  explicit Counts(const Evidence &Known) : Known(Known) {
    for (const SiteProfile &Each : Known.Seen.Sites) {
      uint64_t &Most = OfLine[{Each.Where.File, Each.Where.Line}];
      Most = std::max(Most, Each.Count);
    }
  }

  /// A conversion has no site in the model, so it goes by its line.
  uint64_t of(Id<Expr> Node) const {
    const Expr &E = Known.P.Exprs[Node];
    if (const SiteProfile *Site = Known.Seen.find(E.Site, E.Computed))
      return Site->Count;
    Location Where = Known.P.locate(E.At);
    auto Found = OfLine.find({Where.File, Where.Line});
    return E.Site || Found == OfLine.end() ? 0 : Found->second;
  }

  /// In additions.
  double workOf(Id<Expr> Node, unsigned Instructions) const {
    if (!Known.Timed.empty() &&
        !Known.Timed.contains(Known.P.Exprs[Node].Owner))
      return 0;
    return double(of(Node)) * Instructions /
           costOf(Op::Add, Binary32).LibgccInstructions;
  }

private:
  const Evidence &Known;
  std::map<std::pair<std::string, unsigned>, uint64_t> OfLine;
};

struct Line {
  double Work = 0;
  uint64_t Runs = 0;
  std::set<std::string> Functions;
};

std::string labelOf(const std::string &Function) {
  return fmt::format("integer operators in `{}`", Function);
}

void addRefusals(const Sites &Code, const Selection &Chosen, const Counts &Ran,
                 Offers &Found) {
  const Program &P = Code.P;
  unsigned Addition = costOf(Op::Add, Binary32).LibgccInstructions;
  for (const auto &[Node, Reason] : Chosen.Left)
    if (Ran.of(Node))
      Found.Refused.push_back({fmt::format("an operation in `{}`",
                                           subjectOf(P, P.Exprs[Node].Owner)),
                               P.locate(P.Exprs[Node].At), Reason,
                               Ran.workOf(Node, Addition)});
  for (Id<Function> Owner : P.Functions.ids()) {
    double Work = 0;
    for (Id<Expr> Node : Code.Links.Nodes[Owner])
      Work += P.Exprs[Node].Site ? Ran.workOf(Node, Addition) : 0;
    const Function &F = P.Functions[Owner];
    if (Work > 0 && !Code.whyLeft(Owner).empty())
      Found.Refused.push_back({labelOf(F.Name),
                               P.locate(P.Decls[F.Result].Where),
                               Code.whyLeft(Owner), Work});
  }
}

} // namespace

Offers propose(const Evidence &Known, Direction Wanted) {
  const Program &P = Known.P;
  if (Wanted != Direction::Faster)
    return {};
  if (!Known.Machine || Known.Machine->HasFpu) {
    if (!Known.IsNamed)
      return {};
    return {.Refused = {{"integer operators",
                         {},
                         "they pay only on a --target without an FPU"}}};
  }
  if (std::optional<Span> Use = useOfEnvironment(P))
    return {.Refused = {{"integer operators", P.locate(*Use),
                         "the program uses the floating-point environment, "
                         "which they neither read nor set"}}};

  Sites Code(P);
  bool MayRoundOtherwise = Known.Tolerance > 0;
  Selection Chosen =
      select(Code, [&](Id<Function>) { return MayRoundOtherwise; });
  Counts Ran(Known);
  std::map<std::string, Offer> ByFunction;
  std::map<std::string, Line> Lines;
  double AllWork = 0;
  for (const auto &[Edit, Nodes] : Chosen.Edits) {
    unsigned Saved = 0;
    for (const Use &Each : usesIn(Edit))
      Saved += costOf(Each.Which, Each.binary()).LibgccInstructions;
    // A pair has two nodes, and a header's function one in each unit.
    bool IsPair = llvm::any_of(usesIn(Edit), [](const Use &Each) {
      return Each.Which == Op::AddSub || Each.Which == Op::SinCos;
    });
    std::set<std::pair<SiteId, Span>> Counted;
    uint64_t Runs = 0;
    Line &At = Lines[lineOf(P, Edit)];
    for (Id<Expr> Node : Nodes) {
      const Expr &E = P.Exprs[Node];
      if (!Counted.emplace(E.Site, E.At).second)
        continue;
      const std::string &Subject = subjectOf(P, E.Owner);
      auto [Own, IsNew] = ByFunction.try_emplace(Subject);
      if (IsNew)
        Own->second = {.Label = labelOf(Subject),
                       .Where =
                           P.locate(P.Decls[P.Functions[E.Owner].Result].Where),
                       .Ran = false};
      double Work = Ran.workOf(Node, Saved) / (1 + IsPair);
      Own->second.Ran |= Ran.of(Node) > 0;
      Own->second.Work += Work;
      At.Work += Work;
      At.Functions.insert(Subject);
      AllWork += Work;
      Runs += Ran.of(Node) / (1 + IsPair);
    }
    At.Runs = std::max(At.Runs, Saved ? Runs : 0);
  }
  for (const auto &[Place, At] : Lines)
    if (At.Work > HotShare * AllWork)
      for (const std::string &Subject : At.Functions)
        ByFunction[Subject].Chosen.insert(
            choose("hot", fmt::format("{} {}", At.Runs, Place)));

  Offers Found;
  for (auto &[Subject, Made] : ByFunction) {
    Made.Chosen.insert({choose(MayRoundOtherwise ? "fuse" : "exact", Subject),
                        choose("budget", std::to_string(Known.InlineBudget))});
    if (MayRoundOtherwise)
      Made.Safeguards = {choose("exact", Subject)};
    Made.HasExactSafeguards = MayRoundOtherwise;
    Found.Open.push_back(std::move(Made));
  }
  addRefusals(Code, Chosen, Ran, Found);
  return Found;
}

} // namespace amp::operators
