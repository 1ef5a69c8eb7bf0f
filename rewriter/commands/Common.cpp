#include "commands/Common.h"
#include "amp/emit/Patch.h"
#include "extract/Extract.h"

namespace amp {

Expected<Workspace> openWorkspace(const Options &Given) {
  AMP_CHECK(prepareOutputFolder(Given.Out));
  WorkspaceOptions Wanted{.Directory = Given.Directory,
                          .BuildCommand = Given.Build,
                          .Timeout = Given.TimeoutSeconds,
                          .Machine = Given.Machine.get(),
                          .Jobs = Given.Jobs,
                          .SlurmFolder = Given.SlurmFolder,
                          .SbatchOptions = Given.SbatchOptions};
  // A folder that we did not make may hold sources.
  if (isOwnOutputFolder(Given.Out))
    Wanted.Excluded = {Given.Out};
  Wanted.CacheFolder = cacheIn(Given.Out);
  return Workspace::create(Wanted);
}

Expected<Ancestry> ancestryOf(const Options &Given) {
  Path File = Given.Out / "plan.json";
  if (!std::filesystem::exists(File))
    return Ancestry();
  std::optional<Plan> Earlier = llvm::expectedToOptional(readPlan(File));
  if (!Earlier)
    return Ancestry{
        .Notes = {"The earlier plan.json could not be read. If the sources "
                  "hold its patch, that error comes on top of this tune's."}};
  return traceAncestry(std::move(Earlier->Past), Earlier->Sources,
                       Given.Directory);
}

Extractor extractorFor(Workspace &Space) {
  return [&Space](const Build &Built) -> Expected<Program> {
    AMP_CHECK(Space.activate(Built));
    return extractProgram(
        Built.Units, Space.root(),
        [&](const std::string &Name) { return Space.isUserFile(Name); });
  };
}

std::string targetOf(const Options &Given) {
  return Given.Machine ? pathWithin(Given.Directory, Given.TargetName)
                             .value_or(Given.TargetName)
                       : "";
}

Expected<ResultsLock> beginDelivery(const Options &Given, const Plan &Made) {
  if (auto Changed = AMP_TRY(changedFiles(Made.Sources, Given.Directory));
      !Changed.empty())
    return fail(
        "{} changed meanwhile, so the result is for other sources; run again",
        fmt::join(Changed, ", "));
  return beginResults(Given.Out);
}

Error deliver(const Options &Given, Plan Made, const std::string &Patch,
              const SourceTexts &Before, const SourceTexts &After) {
  Path PatchFile = Given.Out / "changes.patch";
  if (std::filesystem::exists(Given.Out / "plan.json"))
    Made.Past = AMP_TRY(ancestryOf(Given)).Known;
  Made.Target = targetOf(Given);
  recordPatch(Made.Past, Before, After);
  AMP_CHECK(writeFile(Given.Out / "plan.json", toJson(Made)));
  if (Patch.empty())
    return Error::success();
  AMP_CHECK(writeFile(PatchFile, Patch));
  std::string Shown = std::filesystem::proximate(PatchFile);
  if (!Given.Apply) {
    fmt::print("The patch is {}; your sources are unchanged.\n", Shown);
    return Error::success();
  }
  AMP_CHECK(applyChanges(Given.Directory, Before, After));
  fmt::print("Applied {}; `git apply -R` undoes it.\n", Shown);
  return Error::success();
}

} // namespace amp
