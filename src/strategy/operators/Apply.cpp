// The pass: selects operators again, in the formats that earlier passes have
// left, and inlines the hottest lines that the budget has room for.
#include "Select.h"
#include "amp/strategy/operators/Operators.h"

#include <llvm/ADT/StringExtras.h>

namespace amp::operators {
namespace {

struct Decisions {
  /// `exact` wins over `fuse`.
  std::set<std::string> Exact, Fused;
  /// How often each hot line ran.
  std::map<std::string, uint64_t> Hot;
  uint64_t Budget = 0;
};

Expected<Decisions> decide(const Choices &Chosen) {
  Decisions Made;
  for (const auto &[Strategy, Action, Subject] : Chosen) {
    auto [Count, Line] = llvm::StringRef(Subject).split(' ');
    if (Action == "exact" || Action == "fuse")
      (Action == "exact" ? Made.Exact : Made.Fused).insert(Subject);
    else if (!(Action == "hot" &&
               llvm::to_integer(Count, Made.Hot[Line.str()])) &&
             !(Action == "budget" && llvm::to_integer(Subject, Made.Budget)))
      return fail("the plan's choice `{} {}` is not one of `{}`", Action,
                  Subject, Name);
  }
  return Made;
}

/// Those that save the most instructions for their bytes come first.
std::set<std::string> linesToInline(const Program &P, const Selection &Chosen,
                                    const Decisions &Made) {
  struct Size {
    double Saved = 0;
    uint64_t Bytes = 0;
  };
  std::map<std::string, Size> Lines;
  for (const auto &[Edit, Nodes] : Chosen.Edits) {
    auto Hot = Made.Hot.find(lineOf(P, Edit));
    if (Hot == Made.Hot.end())
      continue;
    // Each use of a macro is another copy.
    std::set<Span> Copies;
    for (Id<Expr> Node : Nodes)
      Copies.insert(P.Exprs[Node].At);
    for (const Use &Each : usesIn(Edit)) {
      bool IsPair = Each.Which == Op::AddSub || Each.Which == Op::SinCos;
      Lines[Hot->first].Saved += double(Hot->second) * CallInstructions;
      Lines[Hot->first].Bytes += (Copies.size() + IsPair) / (1 + IsPair) *
                                 costOf(Each.Which, Each.binary()).Bytes;
    }
  }
  std::multimap<double, std::string, std::greater<>> Ranked;
  for (const auto &[Line, Own] : Lines)
    Ranked.emplace(Own.Saved / Own.Bytes, Line);
  std::set<std::string> Inlined;
  uint64_t Room = Made.Budget;
  for (const std::string &Line : llvm::make_second_range(Ranked))
    if (Lines[Line].Bytes <= Room) {
      Room -= Lines[Line].Bytes;
      Inlined.insert(Line);
    }
  return Inlined;
}

struct Tally {
  Span Where;
  std::map<Op, unsigned> Counts;
  unsigned Inlined = 0;

  std::string str() const {
    std::vector<std::string> Parts;
    for (auto [Which, Count] : Counts)
      Parts.push_back(fmt::format("{} {}", Count, shortName(Which)));
    return fmt::format("integer operators: {}; {} inline",
                       llvm::join(Parts, ", "), Inlined);
  }
};

} // namespace

Expected<Program> apply(const Program &Before, const Choices &Chosen) {
  Decisions Made = AMP_TRY(decide(Chosen));
  if (std::optional<Span> Use = useOfEnvironment(Before))
    return fail("{}: the program uses the floating-point environment, which "
                "the plan's integer operators neither read nor set",
                Before.locate(*Use).str());
  // A function that the plan leaves out goes along with a macro that it shares.
  Sites Code(Before);
  Selection Found = select(Code, [&](Id<Function> Owner) {
    return !Made.Fused.empty() &&
           !Made.Exact.contains(subjectOf(Before, Owner));
  });
  auto ChosenOwnerOf = [&](llvm::ArrayRef<Id<Expr>> Nodes) {
    for (Id<Expr> Node : Nodes)
      if (const std::string &Subject =
              subjectOf(Before, Before.Exprs[Node].Owner);
          Made.Exact.contains(Subject) || Made.Fused.contains(Subject))
        return Before.Exprs[Node].Owner;
    return Id<Function>();
  };
  std::erase_if(Found.Edits,
                [&](const auto &Each) { return !ChosenOwnerOf(Each.second); });
  if (Found.Edits.empty())
    return Before;

  Program After = Before;
  SupportHeader &Header = After.Headers[std::string(HeaderName)];
  Header.Library = libraryWithUpdates();
  std::set<std::string> Inlined = linesToInline(Before, Found, Made);
  std::map<std::string, Tally> Tallies;
  for (const auto &[Edit, Nodes] : Found.Edits) {
    bool IsInline = Inlined.contains(lineOf(Before, Edit));
    After.Rewrites.push_back(
        finish(Edit, IsInline ? Form::Inline : Form::Call));
    Header.Users.insert(Edit.Where);
    if (llvm::is_contained(Edit.Parts, Draft::Part(Edit.Where)))
      for (Id<Expr> Cast : Found.Superseded[Edit.Where])
        After.Exprs[Cast].IsInserted = false;

    Id<Function> Owner = ChosenOwnerOf(Nodes);
    Tally &Own = Tallies[Before.Functions[Owner].Name];
    Own.Where = Before.Decls[Before.Functions[Owner].Result].Where;
    for (const Use &Each : usesIn(Edit)) {
      ++Own.Counts[Each.Which];
      Own.Inlined += IsInline;
    }
  }
  for (const auto &[Function, Own] : Tallies)
    After.Notes.push_back({Own.Where, '`' + Function + '`', Own.str()});
  return After;
}

} // namespace amp::operators
