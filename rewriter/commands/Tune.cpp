#include "amp/profile/ProfileJson.h"
#include "amp/report/Html.h"
#include "amp/search/FixedSweep.h"
#include "amp/strategy/scope/Scope.h"
#include "amp/trial/Target.h"
#include "commands/Commands.h"
#include "commands/Common.h"

#include <llvm/ADT/StringExtras.h>

namespace amp {
namespace {

Error showSweep(const Options &Given, FixedSweep Found) {
  for (auto [Q, Made] : llvm::enumerate(Found.Plans)) {
    Made.Target = targetOf(Given);
    AMP_CHECK(writeFile(Given.Out / fmt::format("q/{}.json", Q), toJson(Made)));
  }
  // The estimator's features are for the file alone.
  for (llvm::StringRef Row : llvm::split(Found.Table, '\n'))
    fmt::print("{}\n", Row.rsplit('\t').first.str());
  fmt::print("{}", Found.Summary);
  return writeFile(Given.Out / "fixed-sweep.tsv", Found.Table);
}

} // namespace

Expected<int> runTune(const Options &Given) {
  constexpr size_t RemarksOnScreen = 8;
  Workspace Space = AMP_TRY(openWorkspace(Given));
  Progress Display;
  Space.tellOfSlurm(std::bind_front(&Progress::step, &Display));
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
  Request.PrefersAccuracy = Given.PrefersAccuracy;
  if (Given.SweepsFixed) {
    FixedSweep Found =
        AMP_TRY(sweepFixed(Space, Request, extractorFor(Space), Display));
    Display.clear();
    AMP_CHECK(showSweep(Given, std::move(Found)));
    return 0;
  }
  Tuned Done = AMP_TRY(tune(Space, Request, extractorFor(Space), Display));
  llvm::append_range(Done.Found.Notes, Past.Notes);
  Done.Found.Target = Given.Machine ? Given.Machine->Name : "";
  Done.Found.HasOwnCost = !Given.TargetBuild.empty();
  for (Plan &Each : Done.Points)
    Each.Target = targetOf(Given);
  Display.clear();
  ResultsLock Lock = AMP_TRY(beginDelivery(Given, Done.Made));
  AMP_CHECK(writeFile(Given.Out / "profile.json", toJson(Done.Seen)));
  AMP_CHECK(writeFile(Given.Out / "report.json", toJson(Done.Found)));
  AMP_CHECK(writeFile(Given.Out / "report.html",
                      toHtml(Done.Found, Done.Seen, Done.Before)));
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
