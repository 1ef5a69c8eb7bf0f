#include "Trials.h"
#include "amp/analysis/Audit.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace amp {

double Candidate::error(size_t Inputs) const {
  double Worst = 0;
  for (const Verdict &Each : llvm::ArrayRef(Verdicts).take_front(Inputs))
    Worst = std::max(Worst, Each.Error);
  return Worst;
}

Expected<BuildOptions> Trials::optionsFor(std::vector<Edit> Edits,
                                          BuildMode Mode) const {
  if (Mode == BuildMode::Harness)
    Edits.insert(Edits.begin(), TimerEdits.begin(), TimerEdits.end());
  return BuildOptions{.Changes = AMP_TRY(applyEdits(Original, Edits)),
                      .Mode = Mode,
                      .ForTarget = true};
}

Expected<Build> Trials::build(std::vector<Edit> Edits, BuildMode Mode) {
  ++Builds;
  if (auto Made = llvm::find_if(
          BuiltAhead, [&](const auto &Each) { return Each.first == Edits; });
      Made != BuiltAhead.end() && Mode == BuildMode::Harness) {
    Build Taken = std::move(Made->second);
    BuiltAhead.erase(Made);
    return Taken;
  }
  return Space.build(AMP_TRY(optionsFor(std::move(Edits), Mode)));
}

Candidate &Trials::candidateFor(Choices Chosen,
                                std::vector<SiteId> UntestedLoads) {
  Candidate New{.Chosen = std::move(Chosen),
                .UntestedLoads = std::move(UntestedLoads)};
  auto Print = [&]() -> Error {
    New.Edits = AMP_TRY(editsFor(AMP_TRY(applyChoices(Original, New.Chosen))));
    return applyEdits(Original, New.Edits).takeError();
  };
  if (Error Failure = Print()) {
    New.Veto = llvm::toString(std::move(Failure));
    return Refused.emplace_back(std::move(New));
  }
  // Of two plans for one patch, the shorter says more.
  auto [Known, IsNew] = Candidates.try_emplace(New.Edits, New);
  if (!IsNew && New.Chosen.size() < Known->second.Chosen.size())
    Known->second.Chosen = std::move(New.Chosen);
  return Known->second;
}

Expected<Build> Trials::buildOf(Candidate &Tried) {
  if (Tried.Edits.empty())
    return OriginalBuild;
  if (Tried.Built)
    return *Tried.Built;
  // The first takes the most offers, and is timed even if it fails. Any other
  // is made again from cached objects, should it be needed after all.
  constexpr size_t MostTrees = 12;
  for (size_t Index = Holders.size(); Index-- > 1;)
    if (!Holders[Index]->Veto.empty() ||
        (Index == 1 && Holders.size() >= MostTrees)) {
      Holders[Index]->Built.reset();
      Holders.erase(Holders.begin() + Index);
    }
  Display.step(fmt::format("trying a candidate of {} edit{} (build {})",
                           Tried.Edits.size(),
                           Tried.Edits.size() == 1 ? "" : "s", Builds + 1));
  Tried.Built = AMP_TRY(build(Tried.Edits, BuildMode::Harness));
  Holders.push_back(&Tried);
  return *Tried.Built;
}

Expected<std::optional<Verdict>> Trials::runOn(Candidate &Tried, size_t Input) {
  Build Built = AMP_TRY(buildOf(Tried));
  std::vector<Warning> Added =
      newWarnings(OriginalBuild.Warnings, Built.Warnings);
  if (Built.succeeded() && !Added.empty()) {
    Tried.Veto = "the compiler has a new warning: " + Added.front().str();
    return std::nullopt;
  }
  Verdict Judged = AMP_TRY(tryCandidate(Space, Built, Inputs[Input]));
  if (Judged.passed() && !Tried.UntestedLoads.empty())
    if (Verdict Rounded = AMP_TRY(runSwitched(disturbancesOf(Tried), Input));
        !Rounded.passed()) {
      Judged.Veto = "on values that float must round, " + Rounded.Veto;
      Judged.RanThrough = Rounded.RanThrough;
    }
  return Judged;
}

Expected<std::optional<std::string>> Trials::verdictKey(const Candidate &Tried,
                                                        size_t Input) const {
  return Earlier->verdictKey(Inputs[Input],
                             AMP_TRY(applyEdits(Original, Tried.Edits)),
                             Tried.UntestedLoads);
}

Error Trials::judge(Candidate &Tried, size_t Count) {
  while (Tried.Veto.empty() && Tried.Verdicts.size() < Count) {
    size_t Input = Tried.Verdicts.size();
    std::optional<std::string> Key = AMP_TRY(verdictKey(Tried, Input));
    std::optional<Verdict> Judged =
        Key && !Tried.Built ? Earlier->findVerdict(*Key) : std::nullopt;
    Tried.IsRemembered |= Judged.has_value();
    if (!Judged) {
      Judged = AMP_TRY(runOn(Tried, Input));
      if (!Judged)
        break;
      if (Key)
        Earlier->keep(*Key, *Judged);
    }
    if (!Judged->passed())
      Tried.Veto = Inputs.size() > 1 ? fmt::format("{} (`{}`)", Judged->Veto,
                                                   Inputs[Input].Command)
                                     : Judged->Veto;
    Tried.Verdicts.push_back(std::move(*Judged));
  }
  return Error::success();
}

Error Trials::steer(Candidate &Tried) {
  return judge(Tried, Request.Runs.size());
}

Error Trials::qualify(Candidate &Finalist) {
  AMP_CHECK(steer(Finalist));
  Display.step("checking a finalist");
  return judge(Finalist, Inputs.size());
}

Error Trials::verifyAsIs(Candidate &Winner) {
  // Memory may guide the search, but is no evidence.
  if (std::exchange(Winner.IsRemembered, false)) {
    AMP_TRY(buildOf(Winner));
    Winner.Verdicts.clear();
    AMP_CHECK(judge(Winner, Inputs.size()));
    if (!Winner.Veto.empty())
      return Error::success();
  }
  Display.step("verifying the patch as it is");
  Build Plain = AMP_TRY(buildPlain(Winner));
  // For a target, this is the first time that the host's compiler sees it.
  if (auto Added = newWarnings(PlainOriginal->Warnings, Plain.Warnings);
      Request.Machine && Request.FirstOriginal.empty() && !Added.empty())
    Winner.Veto = "the compiler has a new warning: " + Added.front().str();
  for (const Baseline &Base : Inputs)
    if (Winner.Veto.empty())
      Winner.Veto = AMP_TRY(tryAsIs(Space, *PlainOriginal, Plain, Base)).Veto;
  if (!Winner.Veto.empty())
    return Error::success();

  Display.step("auditing the patch");
  Program Planned = AMP_TRY(applyChoices(Original, Winner.Chosen));
  Expected<Program> Reparsed = Extract(Plain);
  if (Error Failure = Reparsed ? audit(Planned, Winner.Edits, *Reparsed)
                               : Reparsed.takeError())
    Winner.Veto = "the audit failed: " + llvm::toString(std::move(Failure));
  return Error::success();
}

Expected<std::string> Trials::fingerprintOf(Candidate &Tried) {
  if (!Tried.Veto.empty())
    return Tried.Veto;
  Build Built = AMP_TRY(buildOf(Tried));
  std::string Digests;
  for (const Baseline &Base : Inputs) {
    Results Run = AMP_TRY(
        Space.run(Built, {Base.Command, RunMode::Accuracy, Base.timeLimit()}));
    for (const auto &[Name, Bytes] : Run.Streams)
      Digests += digestOf(Bytes);
  }
  return Digests;
}

Expected<std::vector<std::optional<SpeedUp>>>
Trials::time(llvm::ArrayRef<Candidate *> Tried,
             std::vector<std::string> Commands, double Wanted) {
  // One that crashed or printed other words did not do the same work.
  llvm::SetVector<Candidate *> Timed;
  for (Candidate *Each : Tried)
    if (!Each->Verdicts.empty() && std::isfinite(Each->error()))
      Timed.insert(Each);
  std::vector<std::optional<SpeedUp>> Speeds(Tried.size());
  if (Timed.empty())
    return Speeds;

  std::vector<Build> Built;
  for (Candidate *Each : Timed)
    Built.push_back(AMP_TRY(buildOf(*Each)));
  Display.step((Request.Machine ? "counting: " : "timing: ") +
               llvm::join(Commands, "; "));
  std::vector<SpeedUp> Measured = AMP_TRY(
      Request.Machine ? count(Built, Commands)
                      : measureSpeedUps(Space, OriginalBuild, Built,
                                        {.Commands = std::move(Commands),
                                         .UseTimer = !TimerEdits.empty(),
                                         .Budget = 1.25 * (Timed.size() + 1),
                                         .Wanted = Wanted}));
  for (auto [Each, Speed] : llvm::zip(Tried, Speeds))
    if (size_t Row = llvm::find(Timed, Each) - Timed.begin();
        Row < Timed.size() && Measured[Row].Failure.empty())
      Speed = Measured[Row];
  return Speeds;
}

} // namespace amp
