// Says where the patched program still spends time that no strategy touched.
#include "Budget.h"
#include "Trials.h"
#include "amp/model/Changed.h"
#include "amp/trial/Sampling.h"

namespace amp {

Expected<std::vector<TimeShare>> Trials::timeLeftBy(const Candidate &Winner,
                                                    double Seconds) {
  // Fewer ticks than this say little, and the timer gives 100 to 1,000 a
  // second.
  constexpr size_t FewestTicks = 25;
  std::vector<TimeShare> Left;
  if (Request.Machine || Seconds < FewestTicks / 1000.0 ||
      Builds >= Budget::MostBuilds)
    return Left;
  Display.step("sampling the patched program");
  std::vector<Edit> Edits = TimerEdits;
  llvm::append_range(Edits, Winner.Edits);
  ++Builds;
  Build Sampled = AMP_TRY(
      Space.build({.Changes = AMP_TRY(applyEdits(Original, Edits)),
                   .CompileArguments = {std::string(LineTablesArgument)}}));

  Program After = AMP_TRY(applyChoices(Original, Winner.Chosen));
  std::set<std::string> Touched;
  for (Id<Expr> Node : changedNodes(Original, After))
    if (Id<Function> Owner = After.Exprs[Node].Owner)
      Touched.insert(lastNameOf(After.Functions[Owner].Name));
  std::map<std::string, size_t> Untouched;
  size_t All = 0;
  for (size_t Round = 0;
       Sampled.succeeded() && Round < 4 && All < 4 * FewestTicks; ++Round)
    for (const auto &[At, Ticks] : AMP_TRY(sampleRun(
             Space, Sampled,
             {Inputs[0].Command, RunMode::Timing, Inputs[0].timeLimit()},
             !TimerEdits.empty()))) {
      All += Ticks;
      if (!Touched.contains(At.Function) && !At.Function.starts_with("amp_"))
        Untouched[At.Function.empty() ? At.Library : '`' + At.Function + '`'] +=
            Ticks;
    }
  if (All >= FewestTicks)
    for (const auto &[Place, Ticks] : Untouched)
      Left.push_back({Place, double(Ticks) / double(All)});
  llvm::sort(Left, [](const TimeShare &A, const TimeShare &B) {
    return std::tie(B.Share, A.Place) < std::tie(A.Share, B.Place);
  });
  return Left;
}

} // namespace amp
