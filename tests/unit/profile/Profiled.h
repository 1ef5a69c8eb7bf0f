// Profiles a small tree, and looks at what was seen by line.
#pragma once

#include "Fixture.h"
#include "amp/profile/Profiler.h"

namespace amp::test {

class Profiled {
public:
  Profiled(const SourceTexts &Files, const std::string &BuildCommand,
           const ProfilerOptions &Options = {})
      : Tree(Files),
        Space(must(Workspace::create({Tree.path(), BuildCommand}))),
        Tool(must(Profiler::create(Space, Options))) {}

  /// One C file, built with optimisation and run once.
  explicit Profiled(const std::string &Source,
                    const ProfilerOptions &Options = {})
      : Profiled({{"main.c", Source}}, "gcc -O2 main.c -lm -pthread", Options) {
    output();
  }

  Results run(const std::string &Command = "./a.out") {
    return must(Tool.run({Command, RunMode::AsIs, 60}));
  }

  /// Of a run that has to succeed.
  std::string output(const std::string &Command = "./a.out") {
    Results Run = run(Command);
    INFO(describeFailure(Run));
    REQUIRE(Run.Ending.succeeded());
    return Run.Streams["stdout"];
  }

  const Profile &profile() const { return Tool.profile(); }

  /// The operations that ran on a line, loads aside.
  uint64_t count(const std::string &File, unsigned Line) const {
    uint64_t Sum = 0;
    for (const SiteProfile &Site : profile().Sites)
      if (Site.Where.File == File && Site.Where.Line == Line &&
          Site.Op != Operation::Load)
        Sum += Site.Count;
    return Sum;
  }

  /// The one site of its kind on a line.
  const SiteProfile &site(unsigned Line, Operation Op) const {
    std::vector<const SiteProfile *> Found;
    for (const SiteProfile &Site : profile().Sites)
      if (Site.Where.Line == Line && Site.Op == Op)
        Found.push_back(&Site);
    INFO("line " << Line);
    REQUIRE(Found.size() == 1);
    return *Found.front();
  }

  Folder Tree;
  Workspace Space;
  Profiler Tool;
};

/// The files of tests/profiled that are named.
inline SourceTexts programs(std::initializer_list<std::string> Names) {
  SourceTexts Files;
  for (const std::string &Name : Names)
    Files[Name] =
        must(readFile(Path(AMP_SOURCE_DIR) / "tests/profiled" / Name));
  return Files;
}

} // namespace amp::test
