#include "Trials.h"
#include "Reference.h"
#include "amp/analysis/Audit.h"
#include "amp/model/Uses.h"
#include "amp/strategy/fixed/Fixed.h"
#include "amp/trial/Target.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace amp {
namespace {

/// Instrumented code can be hundreds of times slower, and is not what hangs.
RunOptions instrumentedRunOf(const Baseline &Base) {
  return {.Command = Base.Command,
          .TimeLimit = 100 * Base.timeLimit(),
          .Seeds = Base.Results.original().Seeds};
}

/// What a target's results depend on, besides its objects.
std::string keyOfTarget(const Target *Machine) {
  if (!Machine)
    return "";
  auto Runs = llvm::make_second_range(Machine->OwnRuns);
  return keyOf({keyOf(Machine->LinkFlags), keyOf(Machine->Emulator),
                keyOfFile(Machine->Board), Machine->OwnBuild,
                llvm::join(Runs, "\n")});
}

bool hasRoundOff(const Baseline &Base) {
  return llvm::any_of(Base.Results.fields(), [](const FieldSummary &Field) {
    return Field.Treatment == FieldSummary::RoundOff;
  });
}

} // namespace

double Candidate::error(size_t Inputs) const {
  double Worst = 0;
  for (const Verdict &Each : llvm::ArrayRef(Verdicts).take_front(Inputs))
    Worst = std::max(Worst, Each.Error);
  return Worst;
}

Expected<Trials> Trials::start(Workspace &Space, const TuneRequest &Request,
                               const Extractor &Extract, Progress &Display) {
  Trials Lab(Space, Request, Extract, Display);
  Display.step("building the original");
  Lab.OriginalBuild = AMP_TRY(Space.requireBuild());
  ++Lab.Builds;
  Build OnHost = Lab.OriginalBuild;
  if (Request.Machine) {
    Display.step("building the original for " + Request.Machine->Name);
    Lab.OriginalBuild = AMP_TRY(Space.requireBuild({.ForTarget = true}));
  }
  Lab.BuildSeconds = Lab.OriginalBuild.Seconds;
  Display.step("reading the sources");
  Lab.Original =
      AMP_TRY(applyChoices(AMP_TRY(Extract(Lab.OriginalBuild)), Request.Scope));
  std::string Compiled = Lab.OriginalBuild.Fingerprint;
  if (Request.TimedFunction)
    AMP_CHECK(Lab.addTimer(*Request.TimedFunction));
  Lab.Inputs = AMP_TRY(Lab.takeBaselines(Lab.OriginalBuild));
  AMP_CHECK(checkRulesApply(Lab.Inputs));
  if (Request.Machine) {
    AMP_CHECK(Lab.checkTargetRuns());
    Lab.HostInputs = AMP_TRY(Lab.takeBaselines(OnHost));
  }
  Lab.Earlier.emplace(
      Space,
      fmt::format("{} {} {} {} {} {} {}", Compiled, OnHost.Fingerprint,
                  Lab.Inputs.front().Original.Fingerprint,
                  Request.TimedFunction.value_or(""), Request.ExactHistograms,
                  keyOfTarget(Request.Machine),
                  fixed::needsReads(Request.Machine, Request.Strategies)));
  AMP_CHECK(Lab.profile());
  if (Request.Machine && Request.Aim == Goal::Accuracy)
    AMP_CHECK(Lab.checkReferenceFits());
  AMP_CHECK(Lab.judgeOriginal());
  return Lab;
}

Expected<std::vector<Baseline>> Trials::takeBaselines(Build Standard) {
  if (!Request.FirstOriginal.empty()) {
    Display.step("building the first original");
    Standard = AMP_TRY(Space.build({.Changes = Request.FirstOriginal,
                                    .ForTarget = Standard.Machine != nullptr}));
    ++Builds;
    if (!Standard.succeeded())
      return fail(
          "the sources are tuned already, and no longer build with that patch "
          "undone: {}\nRemove plan.json from the output folder to be judged "
          "against them as they are; the two errors then add up.",
          Standard.Failure);
  }
  std::vector<Baseline> Taken;
  for (const std::string &Command :
       llvm::concat<const std::string>(Request.Runs, Request.Checks)) {
    Display.step("running the original: " + Command);
    Taken.push_back(
        AMP_TRY(takeBaseline(Space, Standard, Command, Request.Wanted)));
  }
  return Taken;
}

Error Trials::addTimer(const std::string &Name) {
  std::vector<Id<Function>> Entries;
  std::set<Span> Braces;
  for (Id<Function> Each : Original.Functions.ids()) {
    const Function &F = Original.Functions[Each];
    if (F.Name != Name && !F.Name.ends_with("::" + Name))
      continue;
    for (const Definition &Body : F.Definitions) {
      if (!Body.OpeningBrace ||
          Original.Files[Body.OpeningBrace.File].IsReadOnly)
        return fail("--time: `{}` is defined by a macro, by the build or "
                    "outside the tree; name a function that calls it",
                    Name);
      Entries.push_back(Each);
      Braces.insert(Body.OpeningBrace);
    }
  }
  if (Entries.empty())
    return fail("--time: this build defines no function `{}`", Name);
  Timed = reachableFrom(Original, Uses(Original), Entries);

  // The user's own run command says what it counts.
  if (Request.Machine && !Request.Machine->OwnBuild.empty())
    return Error::success();

  std::set<Id<SourceFile>> Declared;
  for (auto [File, Begin, End, Copy] : Braces) {
    uint32_t Top = Original.Files[File].Text.starts_with(ByteOrderMark) ? 3 : 0;
    if (Declared.insert(File).second)
      TimerEdits.push_back(
          {{File, Top, Top}, std::string(TimerDeclarations) + "\n#line 1\n"});
    TimerEdits.push_back({{File, End, End}, std::string(TimerStatement)});
  }
  OriginalBuild = AMP_TRY(build({}, BuildMode::Harness));
  if (!OriginalBuild.succeeded())
    return fail("--time: `{}` cannot hold a timer; name a function that calls "
                "it. {}",
                Name, OriginalBuild.Failure);
  return Error::success();
}

/// Builds the tool if this is its first run.
Expected<Results> Trials::runShadowed(std::optional<Profiler> &Tool,
                                      const SourceTexts &Changes,
                                      const Baseline &Base, bool Records) {
  if (!Tool) {
    Display.step("building with shadow values");
    Tool = AMP_TRY(Profiler::create(
        Space, {.ExactHistograms = Request.ExactHistograms,
                .Reference = true,
                .Changes = Changes,
                .RecordsReads =
                    fixed::needsReads(Request.Machine, Request.Strategies)}));
    ++Builds;
  }
  Display.step("profiling: " + Base.Command);
  RunOptions Options = instrumentedRunOf(Base);
  Results Run =
      AMP_TRY(Records ? Tool->run(Options) : Tool->runUnrecorded(Options));
  if (Run.Ending.How != Exit::Exited)
    return fail("with shadow values, `{}` {}", Base.Command,
                describeFailure(Run));
  return Run;
}

Error Trials::profile() {
  size_t Runs = Request.Runs.size();
  std::string ProfileKey = Earlier->profileKey({&onHost(0), Runs});
  std::optional<Profile> Known = Earlier->findProfile(ProfileKey);
  // Tuned sources have lost digits that their shadows cannot bring back.
  SourceTexts Standard = Request.FirstOriginal;
  if (Request.Aim == Goal::Accuracy)
    if (SourceTexts Widened = AMP_TRY(changesForReference(Original));
        !Widened.empty())
      Standard = std::move(Widened);
  bool IsOther = !Standard.empty();
  std::optional<Profiler> Present, Other;
  bool NeedsReference = Request.Aim == Goal::Accuracy, AllSucceeded = true;
  for (size_t Position = 0; Position < Inputs.size(); ++Position) {
    if (Position >= Runs && !NeedsReference)
      break;
    Baseline &Base = onHost(Position);
    std::string Key = Earlier->referenceKey(Base, Standard);
    std::optional<Results> Reference = Earlier->findResults(Key);
    if (Position < Runs && !Known) {
      Results Run = AMP_TRY(runShadowed(Present, {}, Base, /*Records=*/true));
      AllSucceeded &= Run.Ending.succeeded();
      if (!IsOther)
        Reference = std::move(Run);
    }
    if (!Reference)
      Reference = AMP_TRY(runShadowed(IsOther ? Other : Present, Standard, Base,
                                      /*Records=*/false));
    Earlier->keep(Key, *Reference);
    if (Position + 1 == Runs && !Known && AllSucceeded)
      Earlier->keep(ProfileKey, Present->profile());
    for (Baseline *Each : std::set{&Base, &Inputs[Position]}) {
      if (Request.Aim == Goal::Accuracy)
        AMP_CHECK(Each->Results.aimAt(*Reference));
      else
        Each->Results.learnRoundOff(*Reference);
      NeedsReference |= hasRoundOff(*Each);
    }
  }
  Seen = Known ? *Known : Present->profile();
  return Error::success();
}

Error Trials::judgeOriginal() {
  for (const Baseline &Base : Inputs) {
    Verdict &Judged = OriginalVerdicts.emplace_back();
    if (!Request.FirstOriginal.empty())
      Judged = AMP_TRY(tryCandidate(Space, OriginalBuild, Base));
    else if (Request.Aim == Goal::Accuracy)
      Judged = AMP_TRY(judgeRun(Space, Base, Base.Results.original()));
  }
  return Error::success();
}

Expected<Build> Trials::build(std::vector<Edit> Edits, BuildMode Mode) {
  if (Mode == BuildMode::Harness)
    Edits.insert(Edits.begin(), TimerEdits.begin(), TimerEdits.end());
  ++Builds;
  return Space.build({.Changes = AMP_TRY(applyEdits(Original, Edits)),
                      .Mode = Mode,
                      .ForTarget = true});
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

Error Trials::judge(Candidate &Tried, size_t Count) {
  while (Tried.Veto.empty() && Tried.Verdicts.size() < Count) {
    size_t Input = Tried.Verdicts.size();
    std::optional<std::string> Key = Earlier->verdictKey(
        Inputs[Input], AMP_TRY(applyEdits(Original, Tried.Edits)),
        Tried.UntestedLoads);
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
  if (!PlainOriginal) {
    PlainOriginal =
        AMP_TRY(Space.requireBuild({.Changes = Request.FirstOriginal,
                                    .Mode = BuildMode::Plain,
                                    .ForTarget = true}));
    ++Builds;
  }
  Build Plain = AMP_TRY(build(Winner.Edits, BuildMode::Plain));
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
