// Chooses among the candidates that pass, and writes up the result.
#include "Trials.h"
#include "amp/emit/Patch.h"
#include "amp/report/Changes.h"
#include "amp/search/Explore.h"

namespace amp {
namespace {

/// Builds that one exploration may spend.
constexpr unsigned ExploringBuilds = 20;
/// A smaller gain is not worth a review of the patch.
constexpr double WorthwhileSpeedUp = 1.02;
/// Candidates within this share of the fastest count as equally fast.
constexpr double Tie = 0.98;

struct Finalist {
  Subset Taken;
  Candidate *Tried;
  SpeedUp Speed;
};

class Tuner {
public:
  Tuner(Trials &Lab, const TuneRequest &Request);

  Expected<Tuned> run();

private:
  Candidate &candidateFor(const Subset &Taken);
  Expected<std::vector<Finalist>> findFinalists();
  Expected<std::vector<Finalist>> qualify(const std::vector<Subset> &Sets);
  Subset withFewestEdits(const Subset &Taken);
  std::vector<Subset> partsOf(const Subset &Taken) const;
  Error rank(std::vector<Finalist> &Finalists);
  Expected<std::vector<InputReport>> measure(Candidate *Winner);
  bool isWorthwhile(const std::vector<InputReport> &Inputs) const;
  std::vector<Remark> describeWhatStayed(const Subset &Taken) const;
  std::string explainNoPatch(const std::vector<Finalist> &Finalists);

  Trials &Lab;
  const TuneRequest &Request;
  Direction Wanted = Direction::Faster;
  Offers Offered;
  std::map<size_t, std::string> Vetoes;
};

Tuner::Tuner(Trials &Lab, const TuneRequest &Request)
    : Lab(Lab), Request(Request) {
  // An original that is accurate enough may have tolerance left to spend.
  if (!llvm::all_of(Lab.OriginalVerdicts, std::mem_fn(&Verdict::passed)))
    Wanted = Direction::MoreAccurate;
  for (const Strategy &Each : allStrategies())
    if (Each.Propose && (Request.Strategies.empty() ||
                         llvm::is_contained(Request.Strategies, Each.Name))) {
      Offers More = Each.Propose({Lab.Original, Lab.Seen, Lab.Timed}, Wanted);
      for (Offer &One : More.Open)
        // Widening is safe unseen, and a typedef takes its users along.
        if (One.Ran || One.FollowsAlias || Wanted == Direction::MoreAccurate)
          Offered.Open.push_back(std::move(One));
        else
          Offered.Refused.push_back({One.Label, One.Where, "no run uses it"});
      llvm::append_range(Offered.Refused, More.Refused);
    }
}

Candidate &Tuner::candidateFor(const Subset &Taken) {
  std::vector<const Offer *> Chosen;
  for (size_t Each : Taken)
    Chosen.push_back(&Offered.Open[Each]);
  return Lab.candidateFor(Chosen);
}

/// Cold offers buy nothing, but leaving them can cost more edits than taking
/// them: a typedef to split, or casts at the border.
Subset Tuner::withFewestEdits(const Subset &Taken) {
  Subset Hot = hotOffers(Offered.Open), Lean, WithAliases;
  for (size_t Each : everyOffer(Offered.Open))
    if (Hot.contains(Each) && Taken.contains(Each))
      Lean.insert(Each);
    else if (!Hot.contains(Each) && Offered.Open[Each].FollowsAlias)
      WithAliases.insert(Each);
  WithAliases.insert(Lean.begin(), Lean.end());
  auto Size = [&](const Subset &Some) {
    const Candidate &Made = candidateFor(Some);
    return Made.Veto.empty() ? Made.Edits.size() : SIZE_MAX;
  };
  return std::min({Lean, WithAliases, Taken},
                  [&](auto &A, auto &B) { return Size(A) < Size(B); });
}

/// One offer can cost more than the others gain: by subnormals, conversions or
/// more iterations. These parts of a set may then be faster than all of it.
std::vector<Subset> Tuner::partsOf(const Subset &Taken) const {
  Subset Memory, Scalars;
  Subset Hot = hotOffers(Offered.Open);
  for (size_t Each : Taken)
    if (Hot.contains(Each))
      (Offered.Open[Each].MovesMemory ? Memory : Scalars).insert(Each);
  std::vector<Subset> Parts = {Memory, Scalars};
  std::vector<size_t> Busiest(Memory.begin(), Memory.end());
  llvm::sort(Busiest, [&](size_t A, size_t B) {
    return Offered.Open[A].Work > Offered.Open[B].Work;
  });
  for (size_t Each : llvm::ArrayRef(Busiest).take_front(2))
    Parts.push_back({Each});
  return Parts;
}

Expected<std::vector<Finalist>>
Tuner::qualify(const std::vector<Subset> &Sets) {
  std::vector<Finalist> Finalists;
  for (const Subset &Taken : Sets) {
    Candidate &Tried = candidateFor(Taken);
    if (Tried.Edits.empty() || llvm::any_of(Finalists, [&](const Finalist &F) {
          return F.Tried == &Tried;
        }))
      continue;
    AMP_CHECK(Lab.qualify(Tried));
    Finalists.push_back({Taken, &Tried});
  }
  return Finalists;
}

Expected<std::vector<Finalist>> Tuner::findFinalists() {
  size_t Runs = Request.Runs.size();
  double Limit = Request.Wanted.Tolerance;
  unsigned LastBuild = 0;
  auto Try = [&](const Subset &Taken) -> Expected<std::string> {
    Candidate &Tried = candidateFor(Taken);
    if (Tried.Veto.empty() && Tried.Verdicts.empty() && Lab.Builds >= LastBuild)
      return "the search had spent its builds";
    AMP_CHECK(Lab.steer(Tried));
    return Tried.Veto.empty() && Tried.error(Runs) > Limit
               ? "it leaves too little margin for the check inputs"
               : Tried.Veto;
  };

  std::vector<Finalist> Finalists;
  for (unsigned Builds : {ExploringBuilds, ExploringBuilds / 2}) {
    LastBuild = Lab.Builds + Builds;
    Explored Found = AMP_TRY(Wanted == Direction::Faster
                                 ? takeWhatPasses(Offered.Open, Try)
                                 : dropWhatIsNeedless(Offered.Open, Try));
    Vetoes = std::move(Found.Vetoes);
    if (Wanted == Direction::Faster && !Found.Passing.empty())
      Found.Passing.insert(Found.Passing.begin(),
                           withFewestEdits(Found.Passing.front()));
    Finalists = AMP_TRY(qualify(Found.Passing));
    if (Finalists.empty() || Finalists.front().Tried->Veto.empty())
      break;
    // The error grew on a check input, so leave that much room on the runs.
    const Candidate &Best = *Finalists.front().Tried;
    if (std::isfinite(Best.error()) && Best.error() > Best.error(Runs))
      Limit *= Best.error(Runs) / Best.error();
  }
  return Finalists;
}

/// Drops the vetoed, and puts the one to deliver first.
Error Tuner::rank(std::vector<Finalist> &Finalists) {
  std::erase_if(Finalists,
                [](const Finalist &F) { return !F.Tried->Veto.empty(); });
  if (Finalists.empty())
    return Error::success();
  std::vector<Candidate *> Timed;
  for (const Finalist &F : Finalists)
    Timed.push_back(F.Tried);
  SpeedUp Best{.Estimate = 0};
  for (auto [F, Speed] :
       llvm::zip(Finalists, AMP_TRY(Lab.time(Timed, Request.Runs)))) {
    F.Speed = Speed.value_or(SpeedUp{.Estimate = 0});
    if (F.Speed.Estimate > Best.Estimate)
      Best = F.Speed;
  }

  auto Key = [&](const Finalist &F) {
    // Wider memory also costs space, so it has to win beyond doubt.
    bool Widens = Wanted == Direction::MoreAccurate;
    bool IsSlower = Widens ? F.Speed.High < Tie * Best.Low
                           : F.Speed.Estimate < Tie * Best.Estimate &&
                                 F.Speed.High < Best.Estimate;
    auto Arrays = llvm::count_if(F.Taken, [&](size_t Each) {
      return Widens && Offered.Open[Each].MovesMemory;
    });
    // Error grows with the problem, so margin comes before a shorter patch.
    bool IsTight = F.Tried->error() > Request.Wanted.Tolerance / 10;
    return std::tuple(IsSlower ? 1 / F.Speed.Estimate : 0, Arrays, IsTight,
                      F.Tried->Edits.size(), F.Taken);
  };
  llvm::sort(Finalists, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  return Error::success();
}

/// Times the winner afresh, since it was chosen for a measurement that luck may
/// have helped, and beside it the candidate that takes every offer.
Expected<std::vector<InputReport>> Tuner::measure(Candidate *Winner) {
  Candidate &Uniform = candidateFor(everyOffer(Offered.Open));
  if (!Uniform.Edits.empty())
    AMP_CHECK(Lab.qualify(Uniform));
  std::vector<std::pair<std::string, Candidate *>> Versions;
  if (Winner)
    Versions.emplace_back("this patch", Winner);
  if (!Uniform.Edits.empty())
    Versions.emplace_back(
        Wanted == Direction::Faster ? "all float" : "all double", &Uniform);

  std::vector<InputReport> Inputs;
  for (auto [Position, Base] : llvm::enumerate(Lab.Inputs)) {
    InputReport Input{Base.Command, Position >= Request.Runs.size(),
                      Base.Results.fields()};
    if (Request.Aim == Goal::Accuracy)
      Input.Versions.push_back({"original", Lab.OriginalVerdicts[Position]});
    std::erase_if(Versions, [&](const auto &Version) {
      return Position >= Version.second->Verdicts.size();
    });
    auto Speeds = AMP_TRY(Lab.time(
        llvm::to_vector(llvm::make_second_range(Versions)), {Base.Command}));
    for (auto [Version, Speed] : llvm::zip(Versions, Speeds))
      Input.Versions.push_back(
          {Version.first, Version.second->Verdicts[Position], Speed});
    Inputs.push_back(std::move(Input));
  }
  return Inputs;
}

bool Tuner::isWorthwhile(const std::vector<InputReport> &Inputs) const {
  bool Gains = Wanted == Direction::MoreAccurate;
  for (const InputReport &Input : Inputs) {
    const auto &Speed = Input.Versions[Request.Aim == Goal::Accuracy].Speed;
    if (!Speed || (Wanted == Direction::Faster && Speed->High < Tie * Tie))
      return false;
    Gains |= !Input.IsCheck && Speed->isFaster() &&
             Speed->Estimate >= WorthwhileSpeedUp;
  }
  return Gains;
}

std::vector<Remark> Tuner::describeWhatStayed(const Subset &Taken) const {
  std::multimap<double, Remark, std::greater<>> Ranked;
  for (const Refusal &Each : Offered.Refused)
    Ranked.emplace(Each.Work, Remark{Each.Where, Each.Label, Each.Reason});
  Subset Hot = hotOffers(Offered.Open);
  for (auto [Position, Each] : llvm::enumerate(Offered.Open)) {
    if (Taken.contains(Position) ||
        (Wanted == Direction::MoreAccurate && !Each.MovesMemory))
      continue;
    auto Veto = Vetoes.find(Position);
    Ranked.emplace(Each.Work,
                   Remark{Each.Where, Each.Label,
                          Wanted == Direction::MoreAccurate ? "float is enough"
                          : Veto != Vetoes.end() ? "in float, " + Veto->second
                          : Hot.contains(Position)
                              ? "float measured no faster"
                              : "it takes next to no time"});
  }
  std::vector<Remark> Remarks;
  std::set<std::pair<Location, std::string>> Said;
  for (const auto &[Work, Each] : Ranked)
    if (Said.emplace(Each.Where, Each.Subject).second)
      Remarks.push_back(Each);
  return Remarks;
}

std::string Tuner::explainNoPatch(const std::vector<Finalist> &Finalists) {
  const Candidate &Uniform = candidateFor(everyOffer(Offered.Open));
  if (Wanted == Direction::MoreAccurate)
    return Uniform.Edits.empty() && Uniform.Veto.empty()
               ? "there is no float that could become a double"
               : "with all that can change in double, " + Uniform.Veto;
  if (hotOffers(Offered.Open).empty())
    return "no arithmetic that runs can go from double to float";
  if (!Finalists.empty() && !Finalists.front().Tried->Veto.empty())
    return "the best candidate was rejected: " + Finalists.front().Tried->Veto;
  if (Uniform.Veto.empty())
    return "float is not measurably faster";
  return fmt::format("in float, {}; nothing within the tolerance is measurably "
                     "faster",
                     Uniform.Veto);
}

Expected<Tuned> Tuner::run() {
  std::vector<Finalist> Finalists = AMP_TRY(findFinalists());
  AMP_CHECK(rank(Finalists));
  auto IsPromising = [&](const Finalist &F) {
    return Wanted == Direction::MoreAccurate ||
           (F.Speed.High > WorthwhileSpeedUp && F.Speed.Estimate > 1);
  };
  if (!Finalists.empty() && !IsPromising(Finalists.front())) {
    Finalists = AMP_TRY(qualify(partsOf(Finalists.front().Taken)));
    AMP_CHECK(rank(Finalists));
  }

  Tuned Done{.Seen = Lab.Seen, .Before = textsOf(Lab.Original)};
  Report &Found = Done.Found;
  const Finalist *Winner = nullptr;
  for (const Finalist &F : Finalists) {
    if (!IsPromising(F))
      break;
    AMP_CHECK(Lab.verifyAsIs(*F.Tried));
    if (!F.Tried->Veto.empty())
      continue;
    AMP_CHECK(Lab.requireEvidence(*F.Tried));
    Found.Inputs = AMP_TRY(measure(F.Tried));
    Winner = isWorthwhile(Found.Inputs) ? &F : nullptr;
    break;
  }

  if (Winner) {
    Program After = AMP_TRY(applyChoices(Lab.Original, Winner->Tried->Chosen));
    Done.Made.Chosen = Winner->Tried->Chosen;
    Done.After = AMP_TRY(applyEdits(Lab.Original, Winner->Tried->Edits));
    Found.Result = Outcome::Patched;
    Found.Changed = describeChanges(Lab.Original, After, Lab.Seen);
    Found.ToReview = findUnverified(Lab.Original, After, Lab.Seen);
    Found.Patch = AMP_TRY(makePatch(Done.Before, Done.After));
    Found.Edits = Winner->Tried->Edits.size();
    Found.Files = Done.After.size();
  } else {
    if (Found.Inputs.empty())
      Found.Inputs = AMP_TRY(measure(nullptr));
    for (InputReport &Input : Found.Inputs)
      for (Measurement &Row : Input.Versions)
        if (Row.Version == "this patch")
          Row.Version = "best found";
    Found.Result = Wanted == Direction::Faster ? Outcome::NoWorthwhileChange
                                               : Outcome::GoalNotMet;
    Found.Explanation = explainNoPatch(Finalists);
  }
  Found.Stayed = describeWhatStayed(Winner ? Winner->Taken : Subset());
  return Done;
}

} // namespace

Expected<Tuned> tune(Workspace &Space, const TuneRequest &Request,
                     const Extractor &Extract, Progress &Display) {
  auto Start = std::chrono::steady_clock::now();
  Trials Lab = AMP_TRY(Trials::start(Space, Request, Extract, Display));
  Tuned Done = AMP_TRY(Tuner(Lab, Request).run());
  Done.Made.Chosen.insert(Request.Scope.begin(), Request.Scope.end());
  Done.Made.Sources = digestsOf(Done.Before);
  Report &Found = Done.Found;
  Found.Aim = Request.Aim;
  Found.Tolerance = Request.Wanted.Tolerance;
  Found.TimedFunction = Request.TimedFunction;
  Found.Builds = Lab.Builds;
  if (!Request.FirstOriginal.empty())
    Found.InheritedError =
        std::ranges::max(Lab.OriginalVerdicts, {}, &Verdict::Error).Error;
  Found.Seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
          .count();
  return Done;
}

} // namespace amp
