// A small tree with its workspace, for tests that really build and run.
#pragma once

#include "Fixture.h"
#include "amp/trial/Baseline.h"

namespace amp::test {

/// Runs a shell command in the folder itself, as its owner would.
inline void shell(const Folder &Tree, const std::string &Line) {
  INFO(Line);
  REQUIRE(must(runCommand({Line, Tree.path()})).succeeded());
}

inline Workspace workspaceFor(const Path &Directory, const std::string &Command,
                              bool UseMounts = true) {
  return must(Workspace::create({Directory, Command, {}, UseMounts}));
}

/// What a run that has to succeed prints.
inline std::string printedBy(Workspace &Space, const Build &Which,
                             const std::string &Command = "./a.out",
                             RunMode Mode = RunMode::Accuracy) {
  Results Run = must(Space.run(Which, {Command, Mode}));
  INFO(describeFailure(Run));
  REQUIRE(Run.Ending.succeeded());
  return Run.Streams["stdout"];
}

/// A C program with the given body of `main`.
inline std::string program(std::string_view Body) {
  return fmt::format("#include <stdio.h>\n#include <stdlib.h>\n"
                     "#include <time.h>\n#include <unistd.h>\n"
                     "int main(void) {{ {} return 0; }}\n",
                     Body);
}

/// Prints 1, which `value.h` defines and `value.c` returns.
inline SourceTexts valueProject(SourceTexts More = {}) {
  More.insert(
      {{"value.h", "#define VALUE 1\n"},
       {"value.c", "#include \"value.h\"\nint value(void) { return VALUE; }\n"},
       {"main.c", program(R"(int value(void); printf("%d", value());)")}});
  return More;
}

/// Makes that project print 2.
inline const BuildOptions ValueIsTwo = {{{"value.h", "#define VALUE 2\n"}}};

/// Checks that the original and a candidate each run as themselves.
inline void checkTunesValue(Workspace &Space,
                            const std::string &Command = "./a.out") {
  Build Original = must(Space.requireBuild());
  Build Candidate = must(Space.requireBuild(ValueIsTwo));
  CHECK(printedBy(Space, Original, Command) == "1");
  CHECK(printedBy(Space, Candidate, Command) == "2");
}

struct Project {
  Project(const SourceTexts &Files, const std::string &Command)
      : Tree(Files), Space(workspaceFor(Tree.path(), Command)),
        Original(must(Space.requireBuild())) {}
  /// Of one C file, with the given body of `main`.
  explicit Project(std::string_view Body)
      : Project({{"main.c", program(Body)}}, "gcc main.c") {}

  std::string printed(RunMode Mode = RunMode::Accuracy) {
    return printedBy(Space, Original, "./a.out", Mode);
  }

  Folder Tree;
  Workspace Space;
  Build Original;
};

} // namespace amp::test
