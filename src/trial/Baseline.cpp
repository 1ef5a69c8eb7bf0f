#include "amp/trial/Baseline.h"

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
  return {HUGE_VAL, "build", Candidate.Failure};
}

} // namespace

Expected<Baseline> takeBaseline(Workspace &Space, const Build &Original,
                                const std::string &Command,
                                const Criteria &Wanted) {
  Results First = AMP_TRY(runOriginal(Space, Original, {Command}));
  double Seconds = First.Ending.Seconds;
  Baseline Base = {Command, AMP_TRY(Judge::create(std::move(First), Wanted)),
                   Seconds};
  const Results &Known = Base.Results.original();

  // If even another clock changes nothing, that run serves as the repeat.
  std::optional<Results> OtherClock;
  if (Known.ReadClock)
    OtherClock = AMP_TRY(Space.run(Original, {.Command = Command,
                                              .Mode = RunMode::OtherClock,
                                              .TimeLimit = Base.timeLimit(),
                                              .Seeds = Known.Seeds}));
  if (!OtherClock || OtherClock->Streams != Known.Streams) {
    Results Repeat = AMP_TRY(runOriginal(Space, Original, {Command}));
    if (OtherClock && OtherClock->Ending.succeeded())
      Base.Results.learnClock(*OtherClock, Repeat);
    Verdict Noise = Base.Results.compare(Repeat);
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

Expected<Verdict> tryCandidate(Workspace &Space, const Build &Candidate,
                               const Baseline &Base) {
  if (!Candidate.succeeded())
    return notBuilt(Candidate);
  return Base.Results.compare(AMP_TRY(Space.run(
      Candidate, {Base.Command, RunMode::Accuracy, Base.timeLimit()})));
}

Expected<Verdict> tryAsIs(Workspace &Space, const Build &PlainOriginal,
                          const Build &PlainCandidate, const Baseline &Base) {
  if (!PlainCandidate.succeeded())
    return notBuilt(PlainCandidate);
  RunOptions Options = {Base.Command, RunMode::AsIs};
  Results Before = AMP_TRY(runOriginal(Space, PlainOriginal, Options));
  Options.TimeLimit = hangLimit(Before.Ending.Seconds);
  return Base.Results.compareAsIs(Before,
                                  AMP_TRY(Space.run(PlainCandidate, Options)));
}

} // namespace amp
