// The end of the search: times the finalists, and verifies the best.
#include "Searcher.h"

#include <llvm/ADT/SetOperations.h>

#include <cmath>

namespace amp {
namespace {

/// A smaller gain is not worth a review of the patch.
constexpr double WorthwhileSpeedUp = 1.01;
/// A patch to less than this share of the work has to gain the larger factor. A
/// smaller gain comes from where its code happens to lie, and does not last.
constexpr double MarginalShare = 0.02, BeyondLayout = 1.1;
/// Candidates within this share of the fastest count as equally fast.
constexpr double Tie = 0.98;

} // namespace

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

bool Search::isMarginal(const Finalist &Timed) const {
  double Work = 0;
  for (size_t Each : Timed.Taken)
    Work += offerAt(Offered.Open, Each).Work;
  return !Request.Machine && Work < MarginalShare * AllWork;
}

bool Search::gains(const Finalist &Timed) const {
  bool Gains = Wanted == Direction::MoreAccurate;
  for (auto [Input, Speed] : llvm::enumerate(Timed.Speeds)) {
    if (!Speed || (Wanted == Direction::Faster && Speed->High < Tie * Tie))
      return false;
    Gains |= Input < Runs && Speed->isFaster() &&
             Speed->Estimate >=
                 (isMarginal(Timed) ? BeyondLayout : WorthwhileSpeedUp);
  }
  return Gains;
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
    std::vector<Subset> Leaner = leanerThan(Leader.Taken);
    for (auto [Position, Rest] : llvm::enumerate(Leaner))
      if (&candidateFor(Rest) == Leader.Tried)
        Leader.Taken = llvm::set_intersection(Leader.Taken, Rest);
      else if (Time.allows(IsMixed ? 0 : Budget::MostBuilds, true))
        AMP_CHECK(admitFirst(llvm::ArrayRef(Leaner).drop_front(Position)));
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
  if (Wanted == Direction::Faster && Hot.empty())
    return Error::success();
  AMP_CHECK(admitEveryOffer());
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

  if (NeedsGain && Best && !gains(Finalists[*Best])) {
    AMP_CHECK(admitOnlyRead(Finalists[*Best].Taken));
    AMP_CHECK(time(Runs, IsShown, NeedsGain));
    chooseBest();
  }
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
    // A win by less than the noise may be the luck that made it the winner, and
    // a narrow miss may be luck too. A win on one input also needs an interval
    // on the others.
    if (SpeedUp Speed = Winner.speed(Runs);
        NeedsGain &&
        (Speed.Low < WorthwhileSpeedUp || Speed.Low < Speed.High / Speed.Low) &&
        (Speed.Estimate > WorthwhileSpeedUp || gains(Winner))) {
      Winner.Speeds.clear();
      AMP_CHECK(
          time(Runs, [&](size_t Each) { return Each == *Best; }, Runs == 1));
    }
    if (!gains(Winner)) {
      GainsByLayout =
          isMarginal(Winner) && Winner.speed(Runs).Low > WorthwhileSpeedUp;
      break;
    }
    if (auto Whole = AMP_TRY(Lab.requireEvidence(*Winner.Tried));
        Whole && !OnlyWitness) {
      OnlyWitness = Whole;
      break;
    }
    AMP_CHECK(Lab.verifyAsIs(*Winner.Tried));
    if (!Winner.Tried->Veto.empty())
      continue;

    AMP_CHECK(time(Lab.Inputs.size(),
                   [&](size_t Each) { return Each == 0 || Each == *Best; }));
    IsWorthwhile = gains(Winner);
    creditStrategies();
    break;
  }
  return Error::success();
}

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

} // namespace amp
