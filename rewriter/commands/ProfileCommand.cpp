// amp-rewrite profile: says where a program loses digits.
#include "amp/analysis/Findings.h"
#include "amp/profile/ProfileJson.h"
#include "amp/profile/Profiler.h"
#include "amp/report/Changes.h"
#include "amp/report/Html.h"
#include "amp/report/Progress.h"
#include "commands/Commands.h"
#include "commands/Common.h"

#include <llvm/ADT/STLExtras.h>

namespace amp {
namespace {

/// Prints the first entries, and says how many are left out.
template <typename T>
void printSome(const std::vector<T> &Entries, size_t Most, auto TextOf) {
  for (const T &Entry : llvm::ArrayRef(Entries).take_front(Most))
    fmt::print("{}", TextOf(Entry));
  if (Entries.size() > Most)
    fmt::print("... and {} more\n", Entries.size() - Most);
}

/// Those that the user's tree has, and still has as they were profiled.
SourceTexts sourcesOf(const Profile &Seen, const Path &Root) {
  SourceTexts Texts;
  for (const auto &[Name, Digest] : Seen.Sources)
    if (auto Text = llvm::expectedToOptional(readFile(Root / Name));
        Text && digestOf(*Text) == Digest)
      Texts[Name] = std::move(*Text);
  return Texts;
}

void report(const Profile &Seen, const Path &File) {
  std::vector<Finding> Found = findingsOf(Seen);
  printSome(Found, 50, toDiagnostic);
  printSome(Seen.Uninstrumented, 20, [](const NativePlace &Place) {
    return fmt::format("{}: note: not profiled: {}\n", Place.Where.str(),
                       Place.Reason);
  });
  uint64_t Operations = 0, Sites = 0;
  for (const SiteProfile &Site : Seen.Sites)
    if (Site.Op != Operation::Load) {
      Operations += Site.Count;
      ++Sites;
    }
  fmt::print("{} in {} at {}. The profile is {}\n",
             countOf(Found.size(), "finding"), countOf(Operations, "operation"),
             countOf(Sites, "site"), std::filesystem::proximate(File).string());
  std::fflush(stdout);
}

} // namespace

Expected<int> runProfile(const Options &Given) {
  Progress Steps;
  Steps.step("copying the tree");
  Workspace Space = AMP_TRY(openWorkspace(Given));
  Space.tellOfSlurm(std::bind_front(&Progress::step, &Steps));
  Steps.step("building with shadow values");
  Profiler Tool =
      AMP_TRY(Profiler::create(Space, {Given.Shadow, Given.ExactHistograms}));

  // Kept until the end, as the output folder may be part of the watched tree.
  Outputs Printed;
  std::string Failure;
  for (auto [Index, Line] : llvm::enumerate(Given.Runs)) {
    Steps.step("profiling: " + Line);
    Results Run = AMP_TRY(Tool.run({Line, RunMode::AsIs}));
    for (const char *Stream : {"stdout", "stderr"})
      Printed[fmt::format("run{}.{}", Index + 1, Stream)] =
          std::move(Run.Streams[Stream]);
    if (!Run.Ending.succeeded()) {
      Failure = fmt::format("`{}` {}", Line, describeFailure(Run));
      break;
    }
  }
  Steps.clear();

  for (const auto &[Name, Text] : Printed)
    AMP_CHECK(writeFile(Given.Out / Name, Text));
  Path File = Given.Out / "profile.json";
  AMP_CHECK(writeFile(File, toJson(Tool.profile())));
  AMP_CHECK(writeFile(
      Given.Out / "profile.html",
      toHtml(Tool.profile(), sourcesOf(Tool.profile(), Given.Directory))));
  report(Tool.profile(), File);
  if (!Failure.empty())
    return fail("the profile holds only what ran until {}", Failure);
  return 0;
}

} // namespace amp
