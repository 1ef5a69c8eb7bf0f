// Makes the patch for a saved plan, or for a profile and thresholds. It is
// built and audited, but not run.
#include "amp/analysis/Audit.h"
#include "amp/emit/Patch.h"
#include "amp/profile/ProfileJson.h"
#include "amp/report/Changes.h"
#include "amp/strategy/precision/Cascade.h"
#include "amp/strategy/scope/Scope.h"
#include "commands/Commands.h"
#include "commands/Common.h"
#include "commands/OptionTable.h"

namespace amp {
namespace {

Error verify(Workspace &Space, const Build &Original, const Program &Planned,
             const std::vector<Edit> &Edits, const SourceTexts &Changes) {
  Build Patched = AMP_TRY(Space.build(
      {.Changes = Changes, .Mode = BuildMode::Plain, .ForTarget = true}));
  if (!Patched.succeeded())
    return fail("the rewritten program does not build: {}", Patched.Failure);
  if (auto Added = newWarnings(Original.Warnings, Patched.Warnings);
      !Added.empty())
    return fail("the rewritten program has a new warning: {}",
                Added.front().str());
  return audit(Planned, Edits, AMP_TRY(extractorFor(Space)(Patched)));
}

} // namespace

Expected<int> runRewrite(const Options &Asked) {
  Options Given = Asked;
  Plan Made;
  Profile Seen;
  Thresholds Limits;
  if (Given.PlanFile) {
    Made = AMP_TRY(readPlan(*Given.PlanFile));
    if (Given.TargetName.empty()) {
      Given.TargetName = Made.Target.ends_with(".toml")
                             ? (Given.Directory / Made.Target).native()
                             : Made.Target;
      AMP_CHECK(chooseMachine(Given));
    }
    if (auto Changed = AMP_TRY(changedFiles(Made.Sources, Given.Directory));
        !Changed.empty())
      return fail("the plan is stale: {} changed since it was made; run "
                  "`amp-rewrite tune` again",
                  fmt::join(Changed, ", "));
  } else {
    Seen = AMP_TRY(readProfile(*Given.ProfileFile));
    AMP_CHECK(checkFresh(Seen, Given.Directory));
    if (Given.Thresholds)
      Limits = AMP_TRY(parseThresholds(*Given.Thresholds));
  }

  Workspace Space = AMP_TRY(openWorkspace(Given));
  Progress Display;
  Display.step("building the original");
  Build Original = AMP_TRY(
      Space.requireBuild({.Mode = BuildMode::Plain, .ForTarget = true}));
  Program P = AMP_TRY(extractorFor(Space)(Original));
  Choices Scope = scope::choicesFor(Given.Kept, {}, Given.Unused);
  P = AMP_TRY(applyChoices(P, Scope));
  SourceTexts Before = textsOf(P);
  if (!Given.PlanFile) {
    if (llvm::none_of(Before, [&](const auto &File) {
          return Seen.Sources.contains(File.first);
        }))
      return fail("{} is the profile of another program: it knows none of the "
                  "files that this build compiles",
                  Given.ProfileFile->string());
    Made = {digestsOf(Before), precision::Cascade(P, Seen).choose(Limits)};
  }

  Made.Chosen.merge(Scope);
  Program Planned = AMP_TRY(applyChoices(P, Made.Chosen));
  std::vector<Edit> Edits = AMP_TRY(editsFor(Planned));
  SourceTexts After = AMP_TRY(applyEdits(P, Edits));
  if (!Edits.empty()) {
    Display.step("building and auditing the patch");
    AMP_CHECK(verify(Space, Original, Planned, Edits, After));
  }
  Display.clear();
  ResultsLock Lock = AMP_TRY(beginDelivery(Given, Made));
  if (Edits.empty())
    fmt::print("Nothing to change.\n");
  else
    fmt::print("{}The patch was built and audited, but not run.\n",
               toText(fmt::format("Changed, by {} in {}",
                                  countOf(Edits.size(), "edit"),
                                  countOf(After.size(), "file")),
                      describeChanges(P, Planned, Seen), SIZE_MAX));
  AMP_CHECK(
      deliver(Given, Made, AMP_TRY(makePatch(Before, After)), Before, After));
  return 0;
}

} // namespace amp
