// What comes before the first trial: the original's build, results and profile.
#include "Reference.h"
#include "Trials.h"
#include "amp/model/Uses.h"
#include "amp/strategy/fixed/Fixed.h"
#include "amp/trial/Target.h"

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

/// Gives the first lane's. The others keep its objects for their candidates.
Expected<Build> buildInEachLane(Workspace &Space, const BuildOptions &How) {
  std::vector<Build> Built(Space.lanes());
  AMP_CHECK(Space.forEach(Built.size(), [&](Workspace &Lane, size_t Index) {
    return Lane.requireBuild(How).moveInto(Built[Index]);
  }));
  return Built.front();
}

Profile mergedProfileOf(llvm::ArrayRef<std::optional<Profiler>> Tools) {
  Profile Merged = Tools.front()->profile();
  for (const std::optional<Profiler> &Tool : Tools.drop_front())
    if (Tool)
      mergeSites(Merged, Tool->profile().Sites);
  return Merged;
}

bool hasRoundOff(const Baseline &Base) {
  return llvm::any_of(Base.Results.fields(), [](const FieldSummary &Field) {
    return Field.Treatment == FieldSummary::RoundOff;
  });
}

} // namespace

Expected<Trials> Trials::start(Workspace &Space, const TuneRequest &Request,
                               const Extractor &Extract, Progress &Display) {
  Trials Lab(Space, Request, Extract, Display);
  Display.step("building the original");
  Lab.OriginalBuild = AMP_TRY(buildInEachLane(Space, {}));
  AMP_CHECK(Space.checkFitsLanes(Lab.OriginalBuild));
  ++Lab.Builds;
  Build OnHost = Lab.OriginalBuild;
  if (Request.Machine) {
    Display.step("building the original for " + Request.Machine->Name);
    Lab.OriginalBuild = AMP_TRY(buildInEachLane(Space, {.ForTarget = true}));
  }
  Lab.BuildSeconds = Lab.OriginalBuild.Seconds;
  Display.step("reading the sources");
  Lab.Original =
      AMP_TRY(applyChoices(AMP_TRY(Extract(Lab.OriginalBuild)), Request.Scope));
  std::string Compiled = Lab.OriginalBuild.Fingerprint;
  if (Request.TimedFunction)
    AMP_CHECK(Lab.addTimer(*Request.TimedFunction));
  Lab.Inputs = AMP_TRY(Lab.takeBaselines(
      Lab.OriginalBuild, AMP_TRY(Lab.optionsFor({}, BuildMode::Harness))));
  AMP_CHECK(checkRulesApply(Lab.Inputs));
  if (Request.Machine) {
    AMP_CHECK(Lab.checkTargetRuns());
    Lab.HostInputs = AMP_TRY(Lab.takeBaselines(OnHost, {}));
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

Expected<std::vector<Baseline>> Trials::takeBaselines(Build Standard,
                                                      BuildOptions How) {
  if (!Request.FirstOriginal.empty()) {
    Display.step("building the first original");
    How.Changes = Request.FirstOriginal;
    Standard = AMP_TRY(Space.build(How));
    ++Builds;
    if (!Standard.succeeded())
      return fail(
          "the sources are tuned already, and no longer build with that patch "
          "undone: {}\nRemove plan.json from the output folder to be judged "
          "against them as they are; the two errors then add up.",
          Standard.Failure);
  }
  std::vector<std::string> Commands = Request.Runs;
  llvm::append_range(Commands, Request.Checks);
  std::map<size_t, Baseline> Taken;
  AMP_CHECK(Space.forEach(
      Commands.size(), [&](Workspace &Lane, size_t Input) -> Error {
        Display.step("running the original: " + Commands[Input]);
        Build Own =
            &Lane == &Space ? Standard : AMP_TRY(Lane.requireBuild(How));
        Baseline Base =
            AMP_TRY(takeBaseline(Lane, Own, Commands[Input], Request.Wanted));
        Taken.emplace(Input, std::move(Base));
        return Error::success();
      }));
  std::vector<Baseline> InOrder;
  for (Baseline &Base : llvm::make_second_range(Taken))
    InOrder.push_back(std::move(Base));
  return InOrder;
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
Expected<Results> Trials::runShadowed(Workspace &Lane,
                                      std::optional<Profiler> &Tool,
                                      const SourceTexts &Changes,
                                      const Baseline &Base, bool Records) {
  if (!Tool) {
    Display.step("building with shadow values");
    Tool = AMP_TRY(Profiler::create(
        Lane, {.ExactHistograms = Request.ExactHistograms,
               .Reference = true,
               .Changes = Changes,
               .RecordsReads =
                   fixed::needsReads(Request.Machine, Request.Strategies)}));
    Builds += &Lane == &Space;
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
  // By lane.
  std::vector<std::optional<Profiler>> Present(Space.lanes()),
      Other(Space.lanes());
  size_t Profiled = 0;
  bool AllSucceeded = true;
  auto Shadow = [&](Workspace &Lane, size_t Position) -> Error {
    size_t Own = Position % Space.lanes();
    Baseline &Base = onHost(Position);
    std::string Key = Earlier->referenceKey(Base, Standard);
    std::optional<Results> Reference = Earlier->findResults(Key);
    if (Position < Runs && !Known) {
      Results Run =
          AMP_TRY(runShadowed(Lane, Present[Own], {}, Base, /*Records=*/true));
      AllSucceeded &= Run.Ending.succeeded();
      if (!IsOther)
        Reference = std::move(Run);
      if (++Profiled == Runs) {
        Known = mergedProfileOf(Present);
        if (AllSucceeded)
          Earlier->keep(ProfileKey, *Known);
      }
    }
    if (!Reference)
      Reference = AMP_TRY(runShadowed(Lane, (IsOther ? Other : Present)[Own],
                                      Standard, Base,
                                      /*Records=*/false));
    Earlier->keep(Key, *Reference);
    for (Baseline *Each : std::set{&Base, &Inputs[Position]})
      if (Request.Aim == Goal::Accuracy)
        AMP_CHECK(Each->Results.aimAt(*Reference));
      else
        Each->Results.learnRoundOff(*Reference);
    return Error::success();
  };
  size_t First = Request.Aim == Goal::Accuracy ? Inputs.size() : Runs;
  AMP_CHECK(Space.forEach(First, Shadow));
  Seen = std::move(*Known);
  // For speed, a check needs a reference only to tell what is pure round-off.
  if (llvm::none_of(llvm::concat<Baseline>(Inputs, HostInputs), hasRoundOff))
    return Error::success();
  return Space.forEach(Inputs.size(), [&](Workspace &Lane, size_t Position) {
    return Position < First ? Error::success() : Shadow(Lane, Position);
  });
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

} // namespace amp
