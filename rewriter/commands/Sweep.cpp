#include "amp/search/Sweep.h"
#include "amp/profile/ProfileJson.h"
#include "commands/Commands.h"
#include "commands/Common.h"

namespace amp {

Expected<int> runSweep(const Options &Given) {
  Workspace Space = AMP_TRY(openWorkspace(Given));
  Progress Display;
  Space.tellOfSlurm(std::bind_front(&Progress::step, &Display));
  auto [Found, Seen] = AMP_TRY(
      sweep(Space, Given.Runs, Given.Ignored, extractorFor(Space), Display));
  Display.clear();
  AMP_CHECK(writeFile(Given.Out / "profile.json", toJson(Seen)));
  AMP_CHECK(writeFile(Given.Out / "report.json", toJson(Found)));
  fmt::print("{}", toText(Found));
  return 0;
}

} // namespace amp
