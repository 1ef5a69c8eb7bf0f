#include "amp/trial/Timing.h"
#include "Slurm.h"

#include <chrono>
#include <random>

namespace amp {
namespace {

struct Entrant {
  const Build *Program;
  std::vector<double> Times;
  SpeedUp Result;
  bool IsDone = false;
};

/// Adds a time, or marks the entrant as failed. Gives the time of the whole.
Expected<double> timeOnce(Workspace &Space, Entrant &Who,
                          const TimingOptions &Options, double TimeLimit) {
  double Whole = 0;
  std::optional<double> Timed;
  for (const std::string &Command : Options.Commands) {
    Results Run =
        AMP_TRY(Space.run(*Who.Program, {Command, RunMode::Timing, TimeLimit}));
    if (!Run.Ending.succeeded())
      Who.Result.Failure =
          fmt::format("the run `{}` {}", Command, Run.Ending.str());
    Whole += Run.Ending.Seconds;
    if (Run.TimerSeconds)
      Timed = Timed.value_or(0) + *Run.TimerSeconds;
  }
  if (Options.UseTimer && !Timed && Who.Result.Failure.empty())
    Who.Result.Failure = "the function to time is never called; name one that "
                         "the run calls, or leave out --time";
  Who.IsDone = !Who.Result.Failure.empty();
  Who.Times.push_back(Options.UseTimer ? Timed.value_or(0) : Whole);
  return Whole;
}

/// Nothing if the runs have moved to another Slurm job, and so to another node.
Expected<std::optional<std::vector<SpeedUp>>>
timeInOnePlace(Workspace &Space, const Build &Original,
               const std::vector<Build> &Candidates,
               const TimingOptions &Options) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
  double Queued = Space.queuedSeconds();
  auto Spent = [&] {
    return (std::chrono::duration<double>(Clock::now() - Start).count() -
            (Space.queuedSeconds() - Queued)) /
           Options.Budget;
  };

  Entrant Base = {&Original};
  std::vector<Entrant> Rivals;
  for (const Build &Each : Candidates)
    Rivals.push_back({&Each, {}, {.Failure = Each.Failure}, !Each.succeeded()});

  std::mt19937 Random;
  double TimeLimit = 0;
  std::optional<std::string> Job;
  for (unsigned Round = 1, NextLook = 1;; ++Round) {
    std::vector<Entrant *> Order = {&Base};
    for (Entrant &Each : Rivals)
      if (!Each.IsDone)
        Order.push_back(&Each);
    if (Order.size() == 1)
      break;
    // A fixed order would tie each program to what ran before it. Only at
    // first must the original lead, to set the time limit.
    if (Round > 1)
      std::shuffle(Order.begin(), Order.end(), Random);
    for (Entrant *Who : Order) {
      double Seconds =
          AMP_TRY(timeOnce(Space, *Who, Options, Who == &Base ? 0 : TimeLimit));
      if (std::exchange(Job, Space.lastJob()).value_or(Space.lastJob()) !=
          Space.lastJob())
        return std::nullopt;
      if (Base.IsDone)
        return fail("cannot time the unchanged program: {}",
                    Base.Result.Failure);
      if (Who == &Base)
        TimeLimit = std::max(TimeLimit, hangLimit(Seconds));
    }

    if (Round < NextLook && Round < MaxRepeats && Spent() < 1)
      continue;
    NextLook = Round < MinRepeats ? Round + 1 : Round + Round / 2;
    for (Entrant &Each : Rivals)
      if (!Each.IsDone) {
        Each.Result = estimateSpeedUp(Base.Times, Each.Times);
        Each.IsDone = isTimedEnough(Base.Times, Each.Times, Options, Spent());
      }
  }
  AMP_CHECK(Space.checkUntouched());
  std::vector<SpeedUp> SpeedUps;
  for (Entrant &Each : Rivals)
    SpeedUps.push_back(std::move(Each.Result));
  return SpeedUps;
}

} // namespace

Expected<std::vector<SpeedUp>>
measureSpeedUps(Workspace &Space, const Build &Original,
                const std::vector<Build> &Candidates,
                const TimingOptions &Options) {
  for (unsigned Losses = 0; Losses < SlurmJobs::MostLosses; ++Losses)
    if (auto Found =
            AMP_TRY(timeInOnePlace(Space, Original, Candidates, Options)))
      return *Found;
  return fail(
      "the timing lost its Slurm job {} times; it needs one job for all "
      "its rounds, so raise the time limit in --sbatch, or take a "
      "partition that does not pre-empt",
      SlurmJobs::MostLosses);
}

} // namespace amp
