// Trials that need no build of their own: they run the original with some of
// its sites switched to round, or to disturb their values.
#include "Trials.h"
#include "amp/model/Changed.h"
#include "amp/search/Switches.h"

#include <cmath>

namespace amp {

Switches switchesFor(const Program &Original, const Program &Retyped) {
  auto IsFloat = [](const Expr &E) {
    return (E.Computed != Format::None ? E.Computed : E.Ty.Real) ==
           Format::Float;
  };
  Switches Switched;
  // A template's instance that always was in float says nothing of its others.
  for (Id<Expr> Node : Retyped.Exprs.ids())
    if (const Expr &E = Retyped.Exprs[Node];
        E.LoadSite && IsFloat(E) &&
        !(Node.Index < Original.Exprs.size() && IsFloat(Original.Exprs[Node])))
      Switched[E.LoadSite] = Switch::Round;
  return Switched;
}

Switches Trials::disturbancesOf(const Candidate &Tried) {
  Switches Switched;
  for (SiteId Each : Tried.UntestedLoads)
    Switched[Each] = Switch::Disturb;
  return Switched;
}

Expected<Verdict> Trials::runSwitched(const Switches &Switched, size_t Input) {
  auto [Known, IsNew] = Perturbations.try_emplace({Switched, Input});
  if (!IsNew)
    return Known->second;
  if (!Perturbed) {
    Display.step("building with rounding switches");
    Perturbed = AMP_TRY(Perturber::create(Space));
    ++Builds;
  }
  const Baseline &Base = onHost(Input);
  Display.step("running with rounding switched on: " + Base.Command);
  Results Run = AMP_TRY(Perturbed->run({.Command = Base.Command,
                                        .TimeLimit = 2 * Base.timeLimit(),
                                        .Seeds = Base.Results.original().Seeds},
                                       Switched));
  return Known->second = AMP_TRY(judgeRun(Space, Base, Run));
}

Expected<Verdict> Trials::predict(const Candidate &Tried) {
  Switches Switched = disturbancesOf(Tried);
  Switched.merge(
      switchesFor(Original, AMP_TRY(applyChoices(Original, Tried.Chosen))));
  Verdict Worst;
  for (size_t Input = 0; Input < Request.Runs.size() && Worst.passed(); ++Input)
    if (Verdict Next = AMP_TRY(runSwitched(Switched, Input));
        !Next.passed() || Next.Error > Worst.Error)
      Worst = Next;
  return Worst;
}

Expected<std::optional<std::string>>
Trials::requireEvidence(const Candidate &Winner) {
  if (Request.Aim == Goal::Accuracy ||
      llvm::any_of(Winner.Verdicts, std::mem_fn(&Verdict::sawDifference)))
    return std::nullopt;
  Program After = AMP_TRY(applyChoices(Original, Winner.Chosen));
  std::optional<std::string> Mismatch;
  // Gently first: a shake may change a count beside the reals that do tell.
  for (Switch How : {Switch::Disturb, Switch::Shake}) {
    Switches Moved;
    for (Id<Expr> Node : changedNodes(Original, After))
      if (SiteId Site = After.Exprs[Node].LoadSite)
        Moved[Site] = How;
    for (size_t Input = 0; Input < Inputs.size(); ++Input) {
      Verdict Seen = AMP_TRY(runSwitched(Moved, Input));
      if (!Seen.sawDifference())
        continue;
      if (std::isfinite(Seen.Error) ||
          (Request.Wanted.Rules.JudgeCommand && Seen.RanThrough))
        return std::nullopt;
      Mismatch = Mismatch.value_or(Seen.WorstField);
    }
  }
  if (Mismatch)
    return Mismatch;
  return fail("no result of the runs depends on the code that would change, so "
              "they cannot verify it; have the program print what it computes");
}

} // namespace amp
