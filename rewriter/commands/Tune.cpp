#include "amp/profile/ProfileJson.h"
#include "amp/strategy/scope/Scope.h"
#include "amp/trial/Target.h"
#include "commands/Commands.h"
#include "commands/Common.h"

namespace amp {

Expected<int> runTune(const Options &Given) {
  constexpr size_t RemarksOnScreen = 8;
  Workspace Space = AMP_TRY(openWorkspace(Given));
  Progress Display;
  Ancestry Past = AMP_TRY(ancestryOf(Given));
  TuneRequest Request = {
      Given.Runs,
      Given.Checks,
      {Given.Tolerance, Given.Ignored, Given.Rules},
      Given.Aim,
      Given.TimedFunction,
      Given.Strategies,
      scope::choicesFor(Given.Kept, Given.Only, Given.Unused)};
  Request.FirstOriginal = Past.FirstOriginal;
  Request.Seconds = Given.BudgetSeconds;
  Request.Machine = Given.Machine.get();
  Request.InlineBudget = Given.InlineBudget;
  Tuned Done = AMP_TRY(tune(Space, Request, extractorFor(Space), Display));
  Done.Found.Notes = Past.Notes;
  Done.Found.Target = Given.Machine ? Given.Machine->Name : "";
  Done.Found.HasOwnCost = !Given.TargetBuild.empty();
  for (Plan &Each : Done.Points)
    Each.Target = targetOf(Given);
  Display.clear();
  AMP_CHECK(writeFile(Given.Out / "profile.json", toJson(Done.Seen)));
  AMP_CHECK(writeFile(Given.Out / "report.json", toJson(Done.Found)));
  AMP_CHECK(writeFile(Given.Out / "report.html", toHtml(Done.Found)));
  // Those of an earlier tune go, so that each one there is in the report.
  for (size_t Number = Done.Points.size() + 1; std::filesystem::remove(
           Given.Out / fmt::format("points/{}.json", Number));)
    ++Number;
  for (auto [Shown, Made] : llvm::zip(Done.Found.TradeOff, Done.Points))
    AMP_CHECK(writeFile(Given.Out / Shown.PlanFile, toJson(Made)));
  fmt::print("{}", toText(Done.Found, RemarksOnScreen));
  AMP_CHECK(
      deliver(Given, Done.Made, Done.Found.Patch, Done.Before, Done.After));
  return Done.Found.Result == Outcome::GoalNotMet ? 1 : 0;
}

} // namespace amp
