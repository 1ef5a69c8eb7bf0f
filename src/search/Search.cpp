#include "Search.h"

#include <llvm/ADT/SetOperations.h>

#include <cmath>

namespace amp {
namespace {

/// A smaller gain is not worth a review of the patch.
constexpr double WorthwhileSpeedUp = 1.01;
/// Candidates within this share of the fastest count as equally fast.
constexpr double Tie = 0.98;
/// Kept for the finalists, and for the two builds that verify the winner.
constexpr unsigned FinishingBuilds = 6;

/// About how many lines a reviewer has to read.
size_t sizeOf(const Candidate &Made) {
  size_t Lines = 0;
  for (const Edit &Each : Made.Edits)
    Lines += 1 + (Each.Where ? llvm::count(Each.Text, '\n') : 0);
  return Made.Veto.empty() ? Lines : SIZE_MAX;
}

class Search : public Searched {
public:
  Search(Trials &Lab, const TuneRequest &Request, const Budget &Time);

  Error run();

private:
  Candidate &candidateFor(const Subset &Taken);
  Expected<Attempt> attempt(const Subset &Taken);
  Error explore();
  Subset withFewestEdits(const Subset &Taken, const Subset &Hot);
  Subset memoryOf(const Subset &Taken) const;
  std::map<std::string_view, Subset> withoutEach(const Subset &Taken) const;
  Error admit(const Subset &Taken);
  std::vector<Subset> leanerThan(const Subset &Taken);
  Error dropWhatBuysNothing();
  void creditStrategies();
  Error time(size_t Inputs, llvm::function_ref<bool(size_t)> Takes,
             bool GivesUp = false);
  void chooseBest();
  bool gains(const Finalist &Timed) const;

  Trials &Lab;
  const TuneRequest &Request;
  const Budget &Time;
  const size_t Runs;
  /// The error that is allowed on the runs; less, to leave room for the checks.
  double Limit;
  unsigned Attempts = 0;
  std::map<Subset, Candidate *> Known;
  bool HasFound = false, TrustsPredictions = true;
};

Search::Search(Trials &Lab, const TuneRequest &Request, const Budget &Time)
    : Lab(Lab), Request(Request), Time(Time), Runs(Request.Runs.size()),
      Limit(Request.Wanted.Tolerance) {
  // An original that is accurate enough may have tolerance left to spend.
  if (!llvm::all_of(Lab.OriginalVerdicts, std::mem_fn(&Verdict::passed)))
    Wanted = Direction::MoreAccurate;
  for (const Strategy &Each : allStrategies()) {
    if (!Each.Propose || !(Request.Strategies.empty() ||
                           llvm::is_contained(Request.Strategies, Each.Name)))
      continue;
    Evidence Given{Lab.Original,   Lab.Seen,
                   Lab.Timed,      Request.Wanted.Tolerance,
                   Lab.units(),    !Request.Strategies.empty(),
                   Request.Machine};
    Given.InlineBudget = Request.InlineBudget.value_or(Given.InlineBudget);
    Given.PrefersAccuracy = Request.PrefersAccuracy;
    Offers More = Each.Propose(Given, Wanted);
    llvm::append_range(Offered.Refused, More.Refused);
    for (Offer &One : More.Open)
      // Widening is safe unseen, and a typedef takes its users along.
      if (One.Ran || One.FollowsAlias || Wanted == Direction::MoreAccurate)
        Offered.Open.push_back(std::move(One));
      else
        Offered.Refused.push_back({One.Label, One.Where, "no run uses it"});
    if (Each.Retypes) {
      Retypes = true;
      Pins = Offered.Refused.size();
    }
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

/// Offers outside `Hot` buy nothing, but leaving them can cost more edits than
/// taking them: a typedef to split, or casts at the border.
Subset Search::withFewestEdits(const Subset &Taken, const Subset &Hot) {
  Subset Lean, WithAliases;
  for (size_t Each : Taken)
    if (Hot.contains(Each % Offered.Open.size()))
      Lean.insert(Each);
  for (size_t Each : everyOffer(Offered.Open))
    if (!Hot.contains(Each) && Offered.Open[Each].FollowsAlias &&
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

Error Search::explore() {
  auto Try = [&](const Subset &Taken) { return attempt(Taken); };
  Explored Found = AMP_TRY(Wanted == Direction::Faster
                               ? takeWhatPasses(Offered.Open, Try)
                               : dropWhatIsNeedless(Offered.Open, Try));
  Vetoes = std::move(Found.Vetoes);
  if (Found.Passing.empty())
    return Error::success();
  if (Wanted == Direction::MoreAccurate) {
    for (const Subset &Each : Found.Passing)
      AMP_CHECK(admit(Each));
    return Error::success();
  }

  const Subset &Most = Found.Passing.front();
  Subset Lean = withFewestEdits(Most, hotOffers(Offered.Open));
  AMP_CHECK(admit(Lean));
  if (!candidateFor(Lean).Veto.empty())
    for (const Subset &Each : Found.Passing)
      AMP_CHECK(admit(Each));
  // A sum in double often costs no time, and leaves far more margin.
  if (const Candidate &Made = candidateFor(Lean);
      Made.Veto.empty() && Made.error() > Request.Wanted.Tolerance / 10) {
    AMP_CHECK(admit(filter(Offered.Open, Lean, [](const Offer &One) {
      return !retypes(One) || One.MovesMemory || One.Risk < HighRisk;
    })));
  }
  // Among mixed formats, conversions can eat what narrower arrays gain. Those
  // that are only read need the fewest.
  if (!Finalists.front().Tried->Veto.empty()) {
    Subset Read = filter(Offered.Open, Most, [](const Offer &One) {
      return !retypes(One) || (One.MovesMemory && One.IsMostlyRead);
    });
    if (!memoryOf(Read).empty() && memoryOf(Read) != memoryOf(Most))
      AMP_CHECK(admit(Read));
  }
  // Whether the edits for the last few percent of the work buy anything shows
  // only in time.
  Subset Leaner = withFewestEdits(Most, hotOffers(Offered.Open, 0.1));
  if (3 * sizeOf(candidateFor(Leaner)) < 2 * sizeOf(candidateFor(Lean)) &&
      sizeOf(candidateFor(Lean)) > 20 && Time.allows(Attempts, true))
    AMP_CHECK(admit(Leaner));
  return Error::success();
}

/// Times finalists side by side on the first inputs, where they have not been.
Error Search::time(size_t Inputs, llvm::function_ref<bool(size_t)> Takes,
                   bool GivesUp) {
  for (size_t Input = 0; Input < Inputs; ++Input) {
    std::vector<Finalist *> Timed;
    std::vector<Candidate *> Tried;
    for (auto [Position, Each] : llvm::enumerate(Finalists))
      if (Each.Speeds.size() == Input && Input < Each.Tried->Verdicts.size() &&
          Takes(Position)) {
        Timed.push_back(&Each);
        Tried.push_back(Each.Tried);
      }
    for (auto [Each, Speed] :
         llvm::zip(Timed, AMP_TRY(Lab.time(Tried, {Lab.Inputs[Input].Command},
                                           GivesUp ? WorthwhileSpeedUp : 0))))
      Each->Speeds.push_back(Speed);
  }
  return Error::success();
}

void Search::chooseBest() {
  std::vector<size_t> Passing;
  SpeedUp Fastest{.Estimate = 0};
  for (auto [Position, Each] : llvm::enumerate(Finalists))
    if (Each.Tried->Veto.empty() && Each.speed(Runs).Estimate > 0) {
      Passing.push_back(Position);
      if (Each.speed(Runs).Estimate > Fastest.Estimate)
        Fastest = Each.speed(Runs);
    }
  auto Key = [&](size_t Position) {
    const Finalist &Each = Finalists[Position];
    SpeedUp Speed = Each.speed(Runs);
    // Wider memory also costs space, so it has to win beyond doubt.
    bool Widens = Wanted == Direction::MoreAccurate;
    bool IsSlower = Widens ? Speed.High < Tie * Fastest.Low
                           : Speed.Estimate < Tie * Fastest.Estimate &&
                                 (Speed.High < Fastest.Estimate ||
                                  Speed.Estimate < WorthwhileSpeedUp);
    // Error grows with the problem, so margin comes before a shorter patch.
    bool IsTight = Each.Tried->error() > Request.Wanted.Tolerance / 10;
    return std::tuple(!gains(Each), IsSlower ? 1 / Speed.Estimate : 0,
                      Widens ? memoryOf(Each.Taken).size() : 0, IsTight,
                      sizeOf(*Each.Tried));
  };
  Best.reset();
  if (!Passing.empty())
    Best = *std::ranges::min_element(Passing, {}, Key);
}

bool Search::gains(const Finalist &Timed) const {
  bool Gains = Wanted == Direction::MoreAccurate;
  for (auto [Input, Speed] : llvm::enumerate(Timed.Speeds)) {
    if (!Speed || (Wanted == Direction::Faster && Speed->High < Tie * Tie))
      return false;
    Gains |= Input < Runs && Speed->isFaster() &&
             Speed->Estimate >= WorthwhileSpeedUp;
  }
  return Gains;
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

/// Only timing tells whether a part of the best patch buys anything.
Error Search::dropWhatBuysNothing() {
  for (std::optional<size_t> Last; Best && Best != Last; chooseBest()) {
    Last = Best;
    Finalist &Leader = Finalists[*Best];
    bool IsMixed =
        !filter(Offered.Open, Leader.Taken, std::not_fn(retypes)).empty();
    if (!IsMixed && !gains(Leader))
      break;
    for (const Subset &Rest : leanerThan(Leader.Taken))
      if (&candidateFor(Rest) == Leader.Tried)
        Leader.Taken = llvm::set_intersection(Leader.Taken, Rest);
      else if (Time.allows(IsMixed ? 0 : Budget::MostBuilds, true))
        AMP_CHECK(admit(Rest));
    AMP_CHECK(time(Runs, [&](size_t Each) {
      return Finalists[Each].Tried->Veto.empty();
    }));
  }
  return Error::success();
}

void Search::creditStrategies() {
  const Finalist &Winner = Finalists[*Best];
  for (const auto &[Name, Rest] : withoutEach(Winner.Taken))
    for (const Finalist &Other : Finalists)
      if (Other.Tried == &candidateFor(Rest) && &Other != &Winner &&
          Other.speed(Runs).Estimate > 0)
        Contributions[std::string(Name)] =
            Winner.speed(Runs).Estimate / Other.speed(Runs).Estimate;
}

Error Search::run() {
  if (Wanted == Direction::Faster && hotOffers(Offered.Open).empty())
    return Error::success();
  AMP_CHECK(admit(everyOffer(Offered.Open)));
  AMP_CHECK(explore());
  if (const Candidate &Last = *Finalists.back().Tried;
      (Finalists.size() > 1 || Last.Verdicts.size() > Runs) &&
      llvm::none_of(Finalists,
                    [](auto &Each) { return Each.Tried->Veto.empty(); })) {
    // A prediction was wrong, or the error grew on a check input. Leave that
    // much room on the runs.
    if (Last.Verdicts.size() <= Runs)
      TrustsPredictions = false;
    else if (std::isfinite(Last.error()) && Last.error() > Last.error(Runs))
      Limit *= Last.error(Runs) / Last.error();
    else
      Limit = Last.error(Runs) / 2;
    AMP_CHECK(explore());
  }
  // One that fails is timed only for the report, so it can wait for a winner.
  bool NeedsGain = Wanted == Direction::Faster;
  auto IsShown = [&](size_t Each) {
    return Finalists[Each].Tried->Veto.empty() ||
           (Each == 0 && (!NeedsGain || Time.hasTimeToSpare()));
  };
  AMP_CHECK(time(Runs, IsShown, NeedsGain));
  chooseBest();

  if (NeedsGain)
    AMP_CHECK(dropWhatBuysNothing());

  // One offer can cost more than the others gain: by subnormals, conversions or
  // more iterations. The busiest array alone, or all arrays, may then do
  // better.
  if (Wanted == Direction::Faster && Best && !gains(Finalists[*Best]) &&
      Finalists[*Best].speed(Runs).Estimate < Tie) {
    Subset Memory = memoryOf(Finalists[*Best].Taken);
    AMP_CHECK(admit(Memory));
    if (!Memory.empty())
      AMP_CHECK(admit({*std::ranges::max_element(Memory, {}, [&](size_t Each) {
        return Each < Offered.Open.size() ? Offered.Open[Each].Work : 0;
      })}));
    AMP_CHECK(time(Runs, IsShown, NeedsGain));
    chooseBest();
  }

  for (; Best; chooseBest()) {
    Finalist &Winner = Finalists[*Best];
    // A narrow win may be luck, and a narrow miss too. A win on one input also
    // needs an interval on the others.
    if (SpeedUp Speed = Winner.speed(Runs);
        NeedsGain && Speed.Low < WorthwhileSpeedUp &&
        (Speed.Estimate > WorthwhileSpeedUp || gains(Winner))) {
      Winner.Speeds.clear();
      AMP_CHECK(
          time(Runs, [&](size_t Each) { return Each == *Best; }, Runs == 1));
    }
    if (!gains(Winner))
      break;
    AMP_CHECK(Lab.verifyAsIs(*Winner.Tried));
    if (!Winner.Tried->Veto.empty())
      continue;
    AMP_CHECK(Lab.requireEvidence(*Winner.Tried));
    AMP_CHECK(time(Lab.Inputs.size(),
                   [&](size_t Each) { return Each == 0 || Each == *Best; }));
    IsWorthwhile = gains(Winner);
    creditStrategies();
    break;
  }
  return Error::success();
}

} // namespace

SpeedUp Finalist::speed(size_t Inputs) const {
  SpeedUp Mean{1, 1, 1};
  for (size_t Input = 0; Input < Inputs; ++Input) {
    if (Input >= Speeds.size() || !Speeds[Input])
      return {0, 0, 0};
    for (double SpeedUp::*Part :
         {&SpeedUp::Estimate, &SpeedUp::Low, &SpeedUp::High})
      Mean.*Part *= std::pow(*Speeds[Input].*Part, 1.0 / Inputs);
  }
  return Mean;
}

Expected<Searched> search(Trials &Lab, const TuneRequest &Request,
                          const Budget &Time) {
  Search Chooser(Lab, Request, Time);
  AMP_CHECK(Chooser.run());
  return Searched(std::move(Chooser));
}

} // namespace amp
