// On a target, one run gives the cost, so nothing is repeated or estimated.
#include "Trials.h"
#include "amp/trial/Target.h"

namespace amp {

/// Nothing if a run fails.
Expected<std::optional<TargetCost>>
Trials::costOf(const Build &Built, llvm::ArrayRef<std::string> Commands) {
  TargetCost Sum = {0, Built.CodeSize};
  bool IsOriginal = Built.Tree == OriginalBuild.Tree, WasCounted = false;
  for (const std::string &Command : Commands) {
    auto [Known, IsNew] = Counted.try_emplace({Built.Fingerprint, Command});
    Results &Run = Known->second;
    if (IsNew) {
      auto Base = std::ranges::find(Inputs, Command, &Baseline::Command);
      Run = AMP_TRY(Space.run(
          Built, {Command, RunMode::Timing,
                  IsOriginal || Base == Inputs.end() ? 0 : Base->timeLimit()}));
    }
    if (!Run.Ending.succeeded() && IsOriginal)
      return fail("cannot count for the unchanged program: the run `{}` {}",
                  Command, Run.Ending.str());
    if (!Run.Ending.succeeded())
      return std::nullopt;
    std::optional<double> Count = TimerEdits.empty() ? Run.Cost : Run.TimedCost;
    WasCounted |= Count.has_value();
    Sum.Count += Count.value_or(0);
  }
  if (!WasCounted && IsOriginal)
    return fail("the function to time is never called; name one that the run "
                "calls, or leave out --time");
  return WasCounted ? std::optional(Sum) : std::nullopt;
}

Expected<std::vector<SpeedUp>>
Trials::count(llvm::ArrayRef<Build> Built,
              llvm::ArrayRef<std::string> Commands) {
  std::optional<TargetCost> Before = AMP_TRY(costOf(OriginalBuild, Commands));
  std::vector<SpeedUp> Speeds;
  for (const Build &Each : Built) {
    SpeedUp &Speed = Speeds.emplace_back();
    Speed.OriginalCost = Before;
    if (Each.succeeded())
      Speed.Cost = AMP_TRY(costOf(Each, Commands));
    if (!Before || !Speed.Cost) {
      Speed.Failure = "it fails when it is counted";
      continue;
    }
    // A function may have become so short that nothing is left to count.
    Speed.Low = Speed.High = Speed.Estimate =
        Speed.Cost->Count > 0 ? Before->Count / Speed.Cost->Count
                              : std::max(Before->Count, 1.0);
  }
  return Speeds;
}

Error Trials::checkTargetRuns() const {
  for (const Baseline &Base : Inputs)
    if (!Request.Machine->OwnBuild.empty() && !Base.Results.original().Cost)
      return fail("the run `{}` reports no cost; have it write a number, such "
                  "as its cycles, to the file that $AMP_COST names",
                  Request.Machine->OwnRuns.at(Base.Command));
  return Error::success();
}

/// The reference comes from the host. It is the target's too only if the two
/// originals differ by no more than their rounding.
Error Trials::checkReferenceFits() const {
  for (auto [OnTarget, OnHost] : llvm::zip(Inputs, HostInputs)) {
    Verdict There = OnTarget.Results.compare(OnTarget.Results.original());
    Verdict Here = OnHost.Results.compare(OnHost.Results.original());
    if (There.Error > 100 * std::max(Here.Error, Request.Wanted.Tolerance))
      return fail("the reference run is made on the host, where `{}` gives "
                  "another `{}` than on {}; --goal accuracy needs a program "
                  "that does not depend on `rand`, `long` or `#if`",
                  OnTarget.Command, There.WorstField, Request.Machine->Name);
  }
  return Error::success();
}

} // namespace amp
