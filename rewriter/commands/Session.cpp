#include "commands/Session.h"
#include "amp/emit/Patch.h"
#include "commands/OutputFolder.h"
#include "extract/Extract.h"

namespace amp {

Expected<Workspace> openWorkspace(const Options &Given) {
  AMP_CHECK(prepareOutputFolder(Given.Out));
  WorkspaceOptions Wanted{.Directory = Given.Directory,
                          .BuildCommand = Given.Build,
                          .Timeout = Given.TimeoutSeconds};
  // A folder that we did not make may hold sources.
  if (isOwnOutputFolder(Given.Out))
    Wanted.Excluded = {Given.Out};
  return Workspace::create(Wanted);
}

Extractor extractorFor(Workspace &Space) {
  return [&Space](const Build &Built) -> Expected<Program> {
    AMP_CHECK(Space.activate(Built));
    return extractProgram(
        Built.Units, Space.root(),
        [&](const std::string &Name) { return Space.isUserFile(Name); });
  };
}

Error deliver(const Options &Given, const Plan &Made, const std::string &Patch,
              const SourceTexts &Before, const SourceTexts &After) {
  Path PatchFile = Given.Out / "changes.patch";
  AMP_CHECK(writeFile(Given.Out / "plan.json", toJson(Made)));
  if (Patch.empty()) {
    std::filesystem::remove(PatchFile);
    return Error::success();
  }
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
