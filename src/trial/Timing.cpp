#include "amp/trial/Timing.h"

#include <chrono>
#include <random>

namespace amp {
namespace {

constexpr unsigned MaxRepeats = 400;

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

bool isSettled(const SpeedUp &Result, const TimingOptions &Options) {
  double Width = Result.High / Result.Low;
  // Each look is another chance of a false alarm, so a decision takes a margin
  // as wide as the interval itself.
  bool IsDecided = Result.Low > Width || Result.High < 1 / Width;
  return Width <= 1 + 2 * Options.Precision ||
         (Options.StopWhenDecided && IsDecided);
}

} // namespace

Expected<std::vector<SpeedUp>>
measureSpeedUps(Workspace &Space, const Build &Original,
                const std::vector<Build> &Candidates,
                const TimingOptions &Options) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
  auto IsPast = [&](double Share) {
    return Clock::now() - Start >
           std::chrono::duration<double>(Share * Options.Budget);
  };

  Entrant Base = {&Original};
  std::vector<Entrant> Rivals;
  for (const Build &Each : Candidates)
    Rivals.push_back({&Each, {}, {.Failure = Each.Failure}, !Each.succeeded()});

  std::mt19937 Random;
  double TimeLimit = 0;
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
      if (Base.IsDone)
        return fail("cannot time the unchanged program: {}",
                    Base.Result.Failure);
      if (Who == &Base)
        TimeLimit = std::max(TimeLimit, hangLimit(Seconds));
    }

    bool IsLast = Round == MaxRepeats || (Round >= MinRepeats && IsPast(1));
    if (Round < NextLook && !IsLast)
      continue;
    NextLook = Round < MinRepeats ? Round + 1 : Round + Round / 2;
    // While repeats are cheap, do not stop on the luck of a few.
    bool MayStop = Round >= 3 * MinRepeats || IsPast(0.1);
    for (Entrant &Each : Rivals)
      if (!Each.IsDone) {
        Each.Result = estimateSpeedUp(Base.Times, Each.Times);
        Each.IsDone =
            IsLast || (MayStop && (isSettled(Each.Result, Options) ||
                                   isHopeless(Base.Times, Each.Times,
                                              Options.Wanted, IsPast(1))));
      }
  }
  AMP_CHECK(Space.checkUntouched());
  std::vector<SpeedUp> SpeedUps;
  for (Entrant &Each : Rivals)
    SpeedUps.push_back(std::move(Each.Result));
  return SpeedUps;
}

} // namespace amp
