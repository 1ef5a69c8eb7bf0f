// Runs the search, and writes up what it found.
#include "Search.h"
#include "amp/emit/Patch.h"
#include "amp/report/Changes.h"

namespace amp {
namespace {

bool onlyRetypes(const Searched &Found) {
  return llvm::all_of(Found.Offered.Open, retypes);
}

std::vector<InputReport> describeInputs(const Trials &Lab,
                                        const Searched &Found,
                                        const TuneRequest &Request) {
  std::vector<std::pair<const char *, const Finalist *>> Versions;
  if (Found.IsWorthwhile || (Found.Best && *Found.Best > 0))
    Versions.emplace_back(Found.IsWorthwhile ? "this patch" : "best found",
                          &Found.Finalists[*Found.Best]);
  if (!Found.Finalists.empty())
    Versions.emplace_back(!onlyRetypes(Found)                 ? "all changes"
                          : Found.Wanted == Direction::Faster ? "all float"
                                                              : "all double",
                          &Found.Finalists.front());

  std::vector<InputReport> Inputs;
  for (auto [Position, Base] : llvm::enumerate(Lab.Inputs)) {
    InputReport &Input = Inputs.emplace_back(InputReport{
        Base.Command, Position >= Request.Runs.size(), Base.Results.fields()});
    if (Request.Aim == Goal::Accuracy)
      Input.Versions.push_back({"original", Lab.OriginalVerdicts[Position]});
    for (auto [Name, Shown] : Versions)
      if (Position < Shown->Tried->Verdicts.size())
        Input.Versions.push_back({Name, Shown->Tried->Verdicts[Position],
                                  Position < Shown->Speeds.size()
                                      ? Shown->Speeds[Position]
                                      : std::nullopt});
  }
  return Inputs;
}

/// Code that a strategy has replaced, from one place up to another.
struct Replaced {
  std::string_view By;
  Location Begin, End;
};

Expected<std::vector<Replaced>> findReplaced(const Program &P,
                                             const Choices &Chosen) {
  std::vector<Replaced> Found;
  std::set<Rewrite> Earlier;
  Program Now = P;
  for (const Strategy &Pass : allStrategies()) {
    Choices Own = Chosen;
    std::erase_if(
        Own, [&](const Choice &Each) { return Each.Strategy != Pass.Name; });
    if (!Own.empty())
      Now = AMP_TRY(applyChoices(Now, Own));
    for (const Rewrite &Each : Now.Rewrites)
      if (Earlier.insert(Each).second && !Pass.Retypes)
        Found.push_back({Pass.Name, P.locate(Each.Where),
                         P.locate({Each.Where.File, Each.Where.End})});
  }
  return Found;
}

std::vector<Remark> describeWhatStayed(const Searched &Found,
                                       llvm::ArrayRef<Replaced> Gone) {
  const auto &[Open, Refused] = Found.Offered;
  // Code has not stayed if another strategy took it. Its variables have.
  auto IsGone = [&](const Location &Where, std::string_view Strategy) {
    return llvm::any_of(Gone, [&](const Replaced &Each) {
      return Each.By != Strategy && Each.Begin <= Where && Where < Each.End;
    });
  };
  std::multimap<double, Remark, std::greater<>> Ranked;
  for (auto [Each, By] : llvm::zip(Refused, Found.Refusers))
    if (By->Retypes || !IsGone(Each.Where, By->Name))
      Ranked.emplace(Each.Work, Remark{Each.Where, Each.Label, Each.Reason});
  Subset Taken =
      Found.IsWorthwhile ? Found.Finalists[*Found.Best].Taken : Subset();

  bool Widens = Found.Wanted == Direction::MoreAccurate;
  for (auto [Position, Each] : llvm::enumerate(Open)) {
    if (Taken.contains(Position) ||
        (!retypes(Each) && IsGone(Each.Where, strategyOf(Each))) ||
        (Widens && !(Each.MovesMemory && Found.IsWorthwhile)))
      continue;
    auto Veto = Found.Vetoes.find(Position);
    std::string How = retypes(Each)
                          ? "in float, "
                          : fmt::format("with `{}`, ", strategyOf(Each));
    Ranked.emplace(Each.Work,
                   Remark{Each.Where, Each.Label,
                          Widens                       ? "float is enough"
                          : Veto != Found.Vetoes.end() ? How + Veto->second
                          : Found.Hot.contains(Position)
                              ? How + "it measured no faster"
                              : std::string(ColdReason)});
  }
  std::vector<Remark> Remarks;
  std::set<std::pair<Location, std::string>> Said;
  for (const auto &[Work, Each] : Ranked)
    if (Said.emplace(Each.Where, Each.Subject).second)
      Remarks.push_back(Each);
  return Remarks;
}

std::string explainNoPatch(const Searched &Found, size_t Runs) {
  // One that was given up early has no interval.
  if (SpeedUp Speed =
          Found.Best ? Found.Finalists[*Found.Best].speed(Runs) : SpeedUp();
      Found.Wanted == Direction::Faster && Speed.Low > 0 && Speed.Low <= 1 &&
      Speed.High > 1.1)
    return "the timing was too noisy to tell; tune again on a quieter machine, "
           "or with a longer run";
  if (Found.GainsByLayout)
    return "what passes touches too little of the work for its gain to last";
  if (Found.OnlyWitness)
    return "no change that keeps every bit is measurably faster";
  // A pin on the busiest data says more than any trial of the rest.
  const auto &[Open, Refused] = Found.Offered;
  std::vector<Refusal> Pins;
  for (auto [Each, By] : llvm::zip(Refused, Found.Refusers))
    if (By->Retypes)
      Pins.push_back(Each);
  if (auto Busiest = std::ranges::max_element(Pins, {}, &Refusal::Work);
      Busiest != Pins.end() && Found.Wanted == Direction::Faster &&
      Busiest->Work > 0 && llvm::none_of(Open, [&](const Offer &Each) {
        return Each.MovesMemory && 2 * Each.Work > Busiest->Work;
      }))
    return fmt::format("{} must stay in double, as {}; nothing else that "
                       "passes is measurably faster",
                       Busiest->Label, Busiest->Reason);
  if (Found.Finalists.empty() || Found.Finalists[0].Tried->Edits.empty())
    return !Found.Finalists.empty() && !Found.Finalists[0].Tried->Veto.empty()
               ? Found.Finalists[0].Tried->Veto
           : Found.Wanted == Direction::Faster
               ? Found.Retypes
                     ? "no arithmetic that runs can go from double to float"
                     : "these strategies find nothing to change in the code "
                       "that runs"
               : "there is no float that could become a double";
  const std::string &Veto = Found.Finalists[0].Tried->Veto;
  if (Found.Wanted == Direction::MoreAccurate)
    return Veto.empty() ? "the candidates that meet it failed when timed"
                        : "with all that can change in double, " + Veto;
  if (Veto.empty())
    return onlyRetypes(Found) ? "float is not measurably faster"
                              : "no change is measurably faster";
  return fmt::format(
      "nothing {}within the tolerance is measurably faster; with "
      "all {}, {}",
      Found.WasCutShort ? "found in time " : "",
      onlyRetypes(Found) ? "in float" : "changes", Veto);
}

/// The finalists that no other beats in both error and speed, least error
/// first.
std::vector<const Finalist *> frontierOf(const Searched &Found, size_t Runs) {
  std::multimap<double, const Finalist *> ByError;
  for (const Finalist &Each : Found.Finalists)
    if (Each.speed(Runs).Estimate > 0)
      ByError.emplace(Each.Tried->error(), &Each);
  std::vector<const Finalist *> Frontier;
  double Fastest = Found.Wanted == Direction::Faster ? 1 : 0;
  for (auto [Error, Each] : ByError)
    if (Each->speed(Runs).Low > Fastest ||
        (Found.IsWorthwhile && Each == &Found.Finalists[*Found.Best])) {
      Fastest = std::max(Fastest, Each->speed(Runs).Estimate);
      Frontier.push_back(Each);
    }
  return Frontier;
}

Budget::Costs costsOf(const Trials &Lab, size_t Runs) {
  Budget::Costs Known{.Build = Lab.BuildSeconds,
                      .IsCounted =
                          Lab.Inputs.front().Original.Machine != nullptr};
  for (auto [Position, Base] : llvm::enumerate(Lab.Inputs)) {
    Known.Inputs += Base.Seconds;
    Known.Runs += Position < Runs ? Base.Seconds : 0;
  }
  return Known;
}

} // namespace

Expected<Tuned> tune(Workspace &Space, const TuneRequest &Request,
                     const Extractor &Extract, Progress &Display) {
  auto Start = Budget::Clock::now();
  size_t Runs = Request.Runs.size();
  Trials Lab = AMP_TRY(Trials::start(Space, Request, Extract, Display));
  Budget Time(Start, Request.Seconds, costsOf(Lab, Runs),
              [&] { return Space.queuedSeconds(); });
  Display.step("weighing the changes");
  Searched Found = AMP_TRY(search(Lab, Request, Time));

  Tuned Done{.Seen = Lab.Seen, .Before = textsOf(Lab.Original)};
  auto PlanOf = [&](Choices Chosen) {
    Chosen.insert(Request.Scope.begin(), Request.Scope.end());
    return Plan{digestsOf(Done.Before), std::move(Chosen)};
  };
  Report &Said = Done.Found;
  const Candidate *Winner =
      Found.IsWorthwhile ? Found.Finalists[*Found.Best].Tried : nullptr;
  Done.Made = PlanOf(Winner ? Winner->Chosen : Choices());
  if (Winner) {
    Program After = AMP_TRY(applyChoices(Lab.Original, Winner->Chosen));
    Done.After = AMP_TRY(applyEdits(Lab.Original, Winner->Edits));
    Said.Result = Outcome::Patched;
    Said.Changed = describeChanges(Lab.Original, After, Lab.Seen);
    Said.ToReview = findUnverified(Lab.Original, After, Lab.Seen);
    Said.Patch = AMP_TRY(makePatch(Done.Before, Done.After));
    Said.Contributions = Found.Contributions;
    if (Found.Wanted == Direction::Faster)
      Said.TimeLeft = AMP_TRY(Lab.timeLeftBy(
          *Winner, Found.Finalists[*Found.Best].Speeds[0]->Seconds));
    Said.Edits = Winner->Edits.size();
    Said.Files = Done.After.size();
  } else {
    Said.Result = Found.Wanted == Direction::Faster
                      ? Outcome::NoWorthwhileChange
                      : Outcome::GoalNotMet;
    Said.Explanation = explainNoPatch(Found, Runs);
  }
  for (const Finalist *Each : frontierOf(Found, Runs)) {
    Done.Points.push_back(PlanOf(Each->Tried->Chosen));
    Said.TradeOff.push_back({fmt::format("points/{}.json", Done.Points.size()),
                             Each->Tried->error(), Each->speed(Runs),
                             Each->Tried->Edits.size(), Each->Tried == Winner});
  }
  Said.Inputs = describeInputs(Lab, Found, Request);
  Said.Stayed = describeWhatStayed(
      Found,
      AMP_TRY(findReplaced(Lab.Original, Winner ? Winner->Chosen : Choices())));
  if (Found.OnlyWitness)
    Said.Notes.push_back(fmt::format(
        "Only whole numbers or words (`{}`) show the code that would change. "
        "They measure no error, so only exact changes were "
        "tried. Print the reals, or let a number move, as with --field "
        "'NAME=1e-4'.",
        *Found.OnlyWitness));
  for (const auto &[Where, Reason] : Lab.Seen.Uninstrumented)
    if (llvm::StringRef Why = Reason; Why.consume_front("the whole file, "))
      Said.Notes.push_back(fmt::format(
          "{} counts as code that never ran. It could not be profiled, {}.",
          Where.File, Why.str()));
  Said.Aim = Request.Aim;
  Said.Tolerance = Request.Wanted.Tolerance;
  Said.TimedFunction = Request.TimedFunction;
  if (!Request.FirstOriginal.empty())
    Said.InheritedError =
        std::ranges::max(Lab.OriginalVerdicts, {}, &Verdict::Error).Error;
  Said.Builds = Lab.Builds;
  Said.Seconds = Time.elapsed();
  Said.RoundSeconds = Time.costs().Build + Time.costs().Runs;
  return Done;
}

} // namespace amp
