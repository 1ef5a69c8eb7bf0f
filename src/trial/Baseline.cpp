#include "amp/trial/Baseline.h"
#include "../../trial-rt/Protocol.h"
#include "JudgeCommand.h"
#include "Rules.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp {
namespace {

Expected<Results> runOriginal(Workspace &Space, const Build &Original,
                              const RunOptions &Options) {
  Results Run = AMP_TRY(Space.run(Original, Options));
  if (Run.Ending.succeeded())
    return Run;
  return fail("the run `{}` of the unchanged program {}\nIt runs in a copy of "
              "{}, with nothing on standard input, and must exit with status "
              "0 (end the command with `|| true` if another status is normal).",
              Options.Command, describeFailure(Run),
              Space.directory().string());
}

/// Has the judge learn which values are durations. True if that has also shown
/// the other results to repeat.
Expected<bool> probeClock(Workspace &Space, Baseline &Base) {
  const Results &Known = Base.Results.original();
  if (!Known.ReadClock)
    return false;
  RunOptions Options = {.Command = Base.Command,
                        .Mode = RunMode::OtherClock,
                        .TimeLimit = Base.timeLimit(),
                        .Seeds = Known.Seeds};
  Results OtherRate = AMP_TRY(Space.run(Base.Original, Options));
  if (OtherRate.Streams == Known.Streams)
    return true;
  Options.Mode = RunMode::Accuracy;
  Options.Variables[AMP_LATE_VARIABLE] = "1";
  Results Later = AMP_TRY(Space.run(Base.Original, Options));
  if (OtherRate.Ending.succeeded() && Later.Ending.succeeded())
    Base.Results.learnClock(OtherRate, Later);
  return !Base.Results.compare(Later).sawDifference();
}

/// All the text that the program could echo without computing it.
std::string literalsOf(const Build &Original, const std::string &Command) {
  std::string Bytes = Command;
  for (const Path &Binary : Original.Binaries)
    Bytes += llvm::expectedToOptional(readFile(Binary)).value_or("");
  return Bytes;
}

/// Whether the number stands there by itself, not as `2.2` does in `2.2.5`.
bool holdsNumber(llvm::StringRef Bytes, llvm::StringRef Number) {
  auto Continues = [&](size_t At, int Step) {
    At += At < Bytes.size() && Bytes[At] == '.' ? Step : 0;
    return At < Bytes.size() && llvm::isDigit(Bytes[At]);
  };
  for (size_t At = 0; (At = Bytes.find(Number, At)) != Bytes.npos; ++At)
    if (!Continues(At - 1, -1) && !Continues(At + Number.size(), 1))
      return true;
  return false;
}

Verdict notBuilt(const Build &Candidate) {
  std::string Cause = Candidate.Failure;
  for (llvm::StringRef Line : llvm::split(Candidate.Failure, '\n'))
    if (Line.contains("error: ") || Line.contains("undefined reference")) {
      Cause = "the build fails: " + Line.trim().str();
      break;
    }
  return {.Error = HUGE_VAL,
          .WorstField = "build",
          .Veto = Cause,
          .RanThrough = false};
}

} // namespace

Expected<Baseline> takeBaseline(Workspace &Space, const Build &Original,
                                const std::string &Command,
                                const Criteria &Wanted) {
  Results First = AMP_TRY(runOriginal(Space, Original, {Command}));
  double Seconds = First.Ending.Seconds;
  Baseline Base = {Command, AMP_TRY(Judge::create(std::move(First), Wanted)),
                   Seconds, Original};
  if (Wanted.Rules.JudgeCommand) {
    Verdict Again = AMP_TRY(judgeRun(
        Space, Base, AMP_TRY(runOriginal(Space, Original, {Command}))));
    if (!Again.passed())
      return fail("on two runs `{}` of the unchanged program, {}; it must "
                  "exit with status 0 if the files in $AMP_CANDIDATE agree "
                  "with those in $AMP_ORIGINAL",
                  Command, Again.Veto);
    return Base;
  }

  if (!AMP_TRY(probeClock(Space, Base))) {
    Verdict Noise =
        Base.Results.compare(AMP_TRY(runOriginal(Space, Original, {Command})));
    if (Noise.Error > Wanted.Tolerance / 10)
      return fail(
          "the results of `{}` differ from run to run: {}; fix the program's "
          "seeds and its order of work (OMP_NUM_THREADS=1), or leave that "
          "output out with --ignore",
          Command,
          Noise.passed() ? fmt::format("`{}` moves by {:.2g}, too near the "
                                       "tolerance",
                                       Noise.WorstField, Noise.Error)
                         : Noise.Veto);
  }

  std::string Literals = literalsOf(Original, Command);
  AMP_CHECK(Base.Results.checkObservable(
      [&](std::string_view Text) { return holdsNumber(Literals, Text); }));
  return Base;
}

Error checkRulesApply(const std::vector<Baseline> &Inputs) {
  const Judge &First = Inputs.front().Results;
  for (const auto &[Option, Glob] : globsOf(First.criteria().Rules)) {
    bool AsField = Option == "--field" || Option == "--absolute";
    if (llvm::any_of(Inputs, [&](const Baseline &Base) {
          return Base.Results.knows(Glob, AsField);
        }))
      continue;
    std::vector<std::string> Names;
    for (const FieldSummary &Field : First.fields())
      Names.push_back(Field.Name);
    return fail("{} '{}' matches no {} of the runs, whose results are:\n{}",
                Option, Glob, AsField ? "field" : "stream or file",
                tailOf(llvm::join(Names, "\n")));
  }
  return Error::success();
}

Expected<Verdict> judgeRun(Workspace &Space, const Baseline &Base,
                           const Results &Run) {
  if (Base.Results.criteria().Rules.JudgeCommand)
    return askJudgeCommand(Space, Base, Base.Results.standard(), Run);
  return Base.Results.compare(Run);
}

Expected<Verdict> tryCandidate(Workspace &Space, const Build &Candidate,
                               const Baseline &Base) {
  if (!Candidate.succeeded())
    return notBuilt(Candidate);
  return judgeRun(Space, Base,
                  AMP_TRY(Space.run(Candidate, {Base.Command, RunMode::Accuracy,
                                                Base.timeLimit()})));
}

Expected<Verdict> tryAsIs(Workspace &Space, const Build &PlainOriginal,
                          const Build &PlainCandidate, const Baseline &Base) {
  if (!PlainCandidate.succeeded())
    return notBuilt(PlainCandidate);
  RunOptions Options = {Base.Command, RunMode::AsIs};
  Results Before = AMP_TRY(runOriginal(Space, PlainOriginal, Options));
  Options.TimeLimit = hangLimit(Before.Ending.Seconds);
  Results After = AMP_TRY(Space.run(PlainCandidate, Options));
  const Judge &By = Base.Results;
  if (!By.criteria().Rules.JudgeCommand)
    return By.compareAsIs(Before, After);
  // A reference run has no plain form that the command could be shown.
  if (&By.standard() != &By.original())
    return compareEndings(Before, After);
  return askJudgeCommand(Space, Base, Before, After);
}

} // namespace amp
