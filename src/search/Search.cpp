// The search up to the finalists: offers, and trials of sets of them.
#include "Foresight.h"
#include "Searcher.h"
#include "amp/profile/Cost.h"

#include <cmath>

namespace amp {
namespace {

/// Kept for the finalists, and for the two builds that verify the winner.
constexpr unsigned FinishingBuilds = 6;

double timedWorkOf(const Trials &Lab) {
  std::set<const SiteProfile *> Counted;
  double Work = 0;
  for (const Expr &E : Lab.Original.Exprs)
    if (const SiteProfile *Site =
            E.Site ? Lab.Seen.find(E.Site, E.Computed) : nullptr;
        Site && (Lab.Timed.empty() || Lab.Timed.contains(E.Owner)) &&
        Counted.insert(Site).second)
      Work += costOf(*Site) * Site->Count;
  return Work;
}

} // namespace

size_t sizeOf(const Candidate &Made) {
  size_t Lines = 0;
  for (const Edit &Each : Made.Edits)
    Lines += 1 + (Each.Where ? llvm::count(Each.Text, '\n') : 0);
  return Made.Veto.empty() ? Lines : SIZE_MAX;
}

Search::Search(Trials &Lab, const TuneRequest &Request, const Budget &Time,
               std::optional<std::string> Witness)
    : Lab(Lab), Request(Request), Time(Time), Runs(Request.Runs.size()),
      AllWork(timedWorkOf(Lab)), Limit(Request.Wanted.Tolerance) {
  OnlyWitness = std::move(Witness);
  // An original that is accurate enough may have tolerance left to spend.
  if (!llvm::all_of(Lab.OriginalVerdicts, std::mem_fn(&Verdict::passed)))
    Wanted = Direction::MoreAccurate;
  for (const Strategy &Each : allStrategies()) {
    if (!Each.Propose || (OnlyWitness && Each.Retypes) ||
        !(Request.Strategies.empty() ||
          llvm::is_contained(Request.Strategies, Each.Name)))
      continue;
    Evidence Given{Lab.Original,   Lab.Seen,
                   Lab.Timed,      OnlyWitness ? 0 : Request.Wanted.Tolerance,
                   Lab.units(),    !Request.Strategies.empty(),
                   Request.Machine};
    Given.InlineBudget = Request.InlineBudget.value_or(Given.InlineBudget);
    Given.PrefersAccuracy = Request.PrefersAccuracy;
    Offers More = Each.Propose(Given, Wanted);
    for (Refusal &Why : More.Refused)
      refuse(std::move(Why), Each);
    for (Offer &One : More.Open)
      // Widening is safe unseen, and a typedef takes its users along.
      if (One.Ran || One.FollowsAlias || Wanted == Direction::MoreAccurate)
        Offered.Open.push_back(std::move(One));
      else
        refuse({One.Label, One.Where, "no run uses it"}, Each);
    Retypes |= Each.Retypes;
  }
  Hot = hotOffers(Offered.Open);
  if (Wanted == Direction::Faster)
    dropColdOffers();
}

void Search::refuse(Refusal Why, const Strategy &By) {
  Offered.Refused.push_back(std::move(Why));
  Refusers.push_back(&By);
}

/// A cold format may still shorten the patch. Cold code can only lengthen it,
/// and the builds.
void Search::dropColdOffers() {
  llvm::ArrayRef<Strategy> All = allStrategies();
  Subset WasHot = std::exchange(Hot, {});
  for (auto [Position, One] :
       llvm::enumerate(std::exchange(Offered.Open, {}))) {
    if (WasHot.contains(Position))
      Hot.insert(Offered.Open.size());
    if (WasHot.contains(Position) || retypes(One))
      Offered.Open.push_back(std::move(One));
    else
      refuse({One.Label, One.Where, std::string(ColdReason), One.Work},
             *std::ranges::find(All, strategyOf(One), &Strategy::Name));
  }
}

Candidate &Search::candidateFor(const Subset &Taken) {
  if (auto Made = Known.find(Taken); Made != Known.end())
    return *Made->second;
  Choices All;
  std::vector<SiteId> UntestedLoads;
  for (size_t Each : Taken) {
    const Offer &One = offerAt(Offered.Open, Each);
    const Choices &Chosen =
        Each < Offered.Open.size() ? One.Chosen : One.Safeguards;
    All.insert(Chosen.begin(), Chosen.end());
    llvm::append_range(UntestedLoads, One.UntestedLoads);
  }
  return *(Known[Taken] =
               &Lab.candidateFor(std::move(All), std::move(UntestedLoads)));
}

Expected<Attempt> Search::attempt(const Subset &Taken) {
  Candidate &Tried = candidateFor(Taken);
  Subset Others = filter(Offered.Open, Taken, std::not_fn(retypes));
  std::optional<Verdict> Predicted;
  if (Tried.Veto.empty() && Tried.Verdicts.empty()) {
    bool MayBuild = Lab.Builds + FinishingBuilds < Budget::MostBuilds;
    // A switched run takes about four plain ones.
    bool Predicts = Wanted == Direction::Faster && Others != Taken &&
                    TrustsPredictions &&
                    (!MayBuild || Time.costs().Build > 3 * Time.costs().Runs);
    // Scalars alone seldom buy more than a few percent.
    bool IsPromising = Wanted == Direction::MoreAccurate ||
                       llvm::any_of(Offered.Open, [](const Offer &One) {
                         return One.MovesMemory || !retypes(One);
                       });
    if (!(MayBuild || Predicts) ||
        !Time.allows(Attempts++, HasFound, IsPromising)) {
      WasCutShort = true;
      return Attempt{"the search ran out of time before it"};
    }
    if (!Predicts) {
      if (Lab.lanes() > 1) {
        std::vector<Subset> Likely = likelyTrials();
        Likely.insert(Likely.begin(), Taken);
        AMP_CHECK(tryAhead(Likely, Runs));
      }
      AMP_CHECK(Lab.steer(Tried));
    } else {
      // The switch knows only of formats; what else changes is really built.
      if (Attempt Rest = Others.empty() ? Attempt() : AMP_TRY(attempt(Others));
          !Rest.Veto.empty())
        return Rest;
      Predicted = AMP_TRY(
          Lab.predict(candidateFor(filter(Offered.Open, Taken, retypes))));
      Predicted->Error =
          std::hypot(Predicted->Error,
                     Others.empty() ? 0 : candidateFor(Others).error(Runs));
    }
  }
  double Error = Predicted ? Predicted->Error : Tried.error(Runs);
  Attempt Result{Predicted ? Predicted->Veto : Tried.Veto,
                 Error > Limit && Error < 16 * Limit};
  if (Result.Veto.empty() && Error > Limit)
    Result.Veto = Limit < Request.Wanted.Tolerance
                      ? "it leaves too little margin for the check inputs"
                      : "the other changes have spent the tolerance";
  HasFound |=
      Result.Veto.empty() && (Wanted == Direction::MoreAccurate ||
                              !Others.empty() || !memoryOf(Taken).empty());
  return Result;
}

/// Offers outside `Busy` buy nothing, but leaving them can cost more edits than
/// taking them: a typedef to split, or casts at the border.
Subset Search::withFewestEdits(const Subset &Taken, const Subset &Busy) {
  Subset Lean, WithAliases;
  for (size_t Each : Taken)
    if (Busy.contains(Each % Offered.Open.size()))
      Lean.insert(Each);
  for (size_t Each : everyOffer(Offered.Open))
    if (!Busy.contains(Each) && Offered.Open[Each].FollowsAlias &&
        !Vetoes.contains(Each))
      WithAliases.insert(Each);
  WithAliases.insert(Lean.begin(), Lean.end());
  return std::min({Lean, WithAliases, Taken}, [&](auto &A, auto &B) {
    return sizeOf(candidateFor(A)) < sizeOf(candidateFor(B));
  });
}

Subset Search::memoryOf(const Subset &Taken) const {
  return filter(Offered.Open, Taken,
                [](const Offer &One) { return One.MovesMemory; });
}

/// By strategy, the offers of the others, where it and they both have some.
std::map<std::string_view, Subset>
Search::withoutEach(const Subset &Taken) const {
  std::map<std::string_view, Subset> Rests;
  for (const Strategy &Left : allStrategies())
    if (Subset Rest = filter(
            Offered.Open, Taken,
            [&](const Offer &One) { return strategyOf(One) != Left.Name; });
        !Rest.empty() && Rest != Taken)
      Rests[Left.Name] = std::move(Rest);
  return Rests;
}

/// Makes it a finalist, judged on all inputs.
Error Search::admit(const Subset &Taken) {
  Candidate &Tried = candidateFor(Taken);
  bool IsKnown = llvm::any_of(
      Finalists, [&](const Finalist &Each) { return Each.Tried == &Tried; });
  bool MayBuild =
      Lab.Builds + 2 < Budget::MostBuilds || !Tried.Verdicts.empty();
  if (IsKnown || !MayBuild || (Tried.Edits.empty() && !Finalists.empty()))
    return Error::success();
  Finalists.push_back({Taken, &Tried});
  return Tried.Edits.empty() ? Error::success() : Lab.qualify(Tried);
}

/// The others may come next.
Error Search::admitFirst(llvm::ArrayRef<Subset> Sets) {
  if (Lab.lanes() > 1 && Lab.Builds + 2 < Budget::MostBuilds)
    AMP_CHECK(tryAhead(Sets, Lab.Inputs.size()));
  return admit(Sets.front());
}

Error Search::admitAll(llvm::ArrayRef<Subset> Sets) {
  for (; !Sets.empty(); Sets = Sets.drop_front())
    AMP_CHECK(admitFirst(Sets));
  return Error::success();
}

/// Conversions among mixed formats, or subnormals, can eat what narrower arrays
/// gain. Those that are only read bring the fewest.
Error Search::admitOnlyRead(const Subset &Taken) {
  Subset Read = filter(Offered.Open, Taken, [](const Offer &One) {
    return !retypes(One) || (One.MovesMemory && One.IsMostlyRead);
  });
  if (memoryOf(Read).empty() || memoryOf(Read) == memoryOf(Taken))
    return Error::success();
  return admit(Read);
}

Expected<Explored> Search::exploreBy(Trial Try) const {
  return Wanted == Direction::Faster ? takeWhatPasses(Offered.Open, Try)
                                     : dropWhatIsNeedless(Offered.Open, Try);
}

/// Twice as many as there are lanes, as some will give the same patch.
std::vector<Subset> Search::likelyTrials() const {
  return foresee([&](Trial Try) { return exploreBy(Try).takeError(); }, Answers,
                 2 * Lab.lanes());
}

Error Search::tryAhead(llvm::ArrayRef<Subset> Likely, size_t Inputs) {
  std::vector<Candidate *> Tried;
  for (const Subset &Each : Likely)
    Tried.push_back(&candidateFor(Each));
  return Lab.tryAhead(Tried, Inputs);
}

Error Search::admitEveryOffer() {
  Subset All = everyOffer(Offered.Open);
  if (Lab.lanes() > 1) {
    // In turns, what comes next if it fails, and if it passes.
    std::vector<Subset> Likely = likelyTrials();
    if (Wanted == Direction::Faster) {
      Subset Lean = withFewestEdits(All, Hot);
      std::vector<Subset> Finals = leanerThan(Lean);
      Finals.insert(Finals.begin(), Lean);
      for (auto [Position, Each] : llvm::enumerate(Finals))
        Likely.insert(Likely.begin() + std::min(2 * Position, Likely.size()),
                      Each);
    }
    Likely.insert(Likely.begin(), All);
    AMP_CHECK(tryAhead(Likely, Lab.Inputs.size()));
  }
  return admit(All);
}

Error Search::explore() {
  Answers.clear();
  Explored Found =
      AMP_TRY(exploreBy([&](const Subset &Taken) -> Expected<Attempt> {
        Attempt Result = AMP_TRY(attempt(Taken));
        return Answers[Taken] = std::move(Result);
      }));
  Vetoes = std::move(Found.Vetoes);
  if (Found.Passing.empty())
    return Error::success();
  if (Wanted == Direction::MoreAccurate)
    return admitAll(Found.Passing);

  const Subset &Most = Found.Passing.front();
  Subset Lean = withFewestEdits(Most, Hot);
  AMP_CHECK(admit(Lean));
  if (!candidateFor(Lean).Veto.empty())
    AMP_CHECK(admitAll(Found.Passing));
  // A sum in double often costs no time, and leaves far more margin.
  if (const Candidate &Made = candidateFor(Lean);
      Made.Veto.empty() && Made.error() > Request.Wanted.Tolerance / 10) {
    AMP_CHECK(admit(filter(Offered.Open, Lean, [](const Offer &One) {
      return !retypes(One) || One.MovesMemory || One.Risk < HighRisk;
    })));
  }
  if (!Finalists.front().Tried->Veto.empty())
    AMP_CHECK(admitOnlyRead(Most));
  // Whether the edits for the last few percent of the work buy anything shows
  // only in time.
  Subset Leaner = withFewestEdits(Most, hotOffers(Offered.Open, 0.1));
  if (3 * sizeOf(candidateFor(Leaner)) < 2 * sizeOf(candidateFor(Lean)) &&
      sizeOf(candidateFor(Lean)) > 20 && Time.allows(Attempts, true))
    AMP_CHECK(admit(Leaner));
  return Error::success();
}

/// Without each strategy, without the rounding that offers add, and without the
/// least busy of the offers that make up much of the patch.
std::vector<Subset> Search::leanerThan(const Subset &Taken) {
  constexpr size_t MostOffers = 2;
  std::vector<Subset> Leaner;
  llvm::append_range(Leaner, llvm::make_second_range(withoutEach(Taken)));

  // On some data, exact operators cost less than fused ones.
  Subset Exact = Taken;
  for (size_t Each : Taken)
    if (Each < Offered.Open.size() && Offered.Open[Each].HasExactSafeguards)
      Exact.insert(Offered.Open.size() + Each);
  if (Request.Machine && Exact != Taken)
    Leaner.push_back(std::move(Exact));

  std::multimap<double, size_t> ByWork;
  for (size_t Each : Taken)
    if (Each < Offered.Open.size() && !Offered.Open[Each].FollowsAlias)
      ByWork.emplace(Offered.Open[Each].Work, Each);
  size_t Size = sizeOf(candidateFor(Taken)), Tried = 0,
         Room = Leaner.size() + MostOffers;
  for (auto [Work, Each] : ByWork) {
    if (Leaner.size() == Room || ++Tried > 4 * MostOffers ||
        Work == ByWork.rbegin()->first)
      break;
    Subset Rest = filter(Offered.Open, Taken, [&](const Offer &One) {
      return &One != &Offered.Open[Each];
    });
    if (size_t Smaller = sizeOf(candidateFor(Rest));
        Smaller < Size && Size - Smaller > std::max<size_t>(3, Size / 5))
      Leaner.push_back(std::move(Rest));
  }
  return Leaner;
}

Expected<Searched> search(Trials &Lab, const TuneRequest &Request,
                          const Budget &Time) {
  Search Chooser(Lab, Request, Time);
  AMP_CHECK(Chooser.run());
  if (!Chooser.OnlyWitness)
    return Searched(std::move(Chooser));
  Search Exact(Lab, Request, Time, Chooser.OnlyWitness);
  AMP_CHECK(Exact.run());
  return Searched(std::move(Exact));
}

} // namespace amp
