#include "Project.h"

namespace amp::test {
namespace {

const Compilation &unitFor(const Build &Made, std::string_view Name) {
  auto Found = std::ranges::find(Made.Units, Name, [](const Compilation &Unit) {
    return Unit.Source.filename().string();
  });
  REQUIRE(Found != Made.Units.end());
  return *Found;
}

} // namespace

TEST_CASE("every form of compiler line is captured") {
  std::string Command = GENERATE(
      "gcc -O2 main.c value.c -lm",
      "clang-19 -Werror -c main.c value.c && clang-19 -Werror main.o value.o",
      "clang-19 -Werror -nostdinc++ -x c++ main.c value.c -L. -lm -s",
      "echo '\"main.c\" value.c' >list && cc @list",
      "/usr/bin/gcc -static main.c value.c", "gcc -O2 -flto main.c value.c",
      "mkdir \"a 'b\" && cd \"a 'b\" && gcc -c ../value.c -o'v v.o' && "
      "gcc ../main.c v*.o -o ../a.out",
      "gcc --version && gcc -E main.c && gcc -S main.c && gcc main.c value.c",
      "echo 'int x;' >t.c && gcc -c t.c && rm t.c && gcc main.c value.c",
      "echo 'int main() {}' | gcc -O2 -x c - -o /dev/null && gcc -x c -c "
      "/dev/null -o/dev/null && "
      "gcc -S main.c -o - && gcc main.c value.c",
      "gcc -x c-header value.h && gcc main.c value.c",
      "gcc -c value.c && gcc -r value.o -o all.o && gcc main.c all.o");
  INFO(Command);
  Project Tested(valueProject(), Command);
  CHECK(Tested.Original.Units.size() == 2);
  CHECK(Tested.printed() == "1");
  Build Candidate = must(Tested.Space.requireBuild(ValueIsTwo));
  CHECK(printedBy(Tested.Space, Candidate) == "2");
}

TEST_CASE("a unit has its real compiler and the flags that compile") {
  Project Tested(valueProject(),
                 "mkdir sub && cd sub && g++ -O2 -D 'A=a b' "
                 "-MD -I.. ../main.c ../value.c -lm -o ../a.out");
  const Compilation &Unit = unitFor(Tested.Original, "value.c");
  CHECK(Unit.Source == Tested.Space.root() / "value.c");
  CHECK(Unit.Directory == Tested.Space.root() / "sub");
  CHECK(Unit.Flags == std::vector<std::string>{"-O2", "-D", "A=a b", "-I.."});
  CHECK(Unit.IsCxx);
  CHECK(!contains(Unit.Compiler.native(), "amp-shims"));
}

TEST_CASE("units are known to be in a shared library, also through archives") {
  Project Tested(valueProject({{"extra.c", "int extra;\n"}}),
                 "gcc -fPIC -c value.c && ar rc libpart.a value.o && "
                 "gcc -shared -fPIC extra.c -Wl,--whole-archive -L. -lpart "
                 "-Wl,--no-whole-archive -o libv.so && gcc main.c -L. -lv "
                 "-Wl,-rpath,$PWD");
  CHECK(unitFor(Tested.Original, "value.c").InSharedLibrary);
  CHECK(unitFor(Tested.Original, "extra.c").InSharedLibrary);
  CHECK(!unitFor(Tested.Original, "main.c").InSharedLibrary);
  checkTunesValue(Tested.Space);
}

TEST_CASE("only what changed is compiled again, and warnings are replayed") {
  Folder Tools(
      {{"my-gcc", "#!/bin/sh\necho \"$*\" >>\"$0.log\"\ngcc \"$@\"\n"}});
  shell(Tools, "chmod +x my-gcc");
  SourceTexts Files = valueProject(
      {{"Makefile", fmt::format("CC = {}/my-gcc\nCFLAGS = -Wall -MMD\n"
                                "a.out: main.o value.o noisy.o\n\t$(CC) $^\n",
                                Tools.path().string())},
       {"noisy.c", "static int unused;\n"}});
  Project Tested(Files, "make -j3 && grep -q 'value.o: .*value.c' value.d");
  shell(Tools, "rm my-gcc.log");
  Build Candidate = must(Tested.Space.requireBuild(ValueIsTwo));
  CHECK(printedBy(Tested.Space, Candidate) == "2");
  CHECK(contains(Tools.read("my-gcc.log"), "value.c"));
  CHECK(!contains(Tools.read("my-gcc.log"), "noisy.c"));
  REQUIRE(Candidate.Warnings.size() == 1);
  CHECK(Candidate.Warnings[0].Where.File == "noisy.c");
  CHECK(Candidate.Warnings == Tested.Original.Warnings);
}

TEST_CASE("a warning is new only if there are more of its kind") {
  std::string Compiler = GENERATE("gcc", "clang-19");
  Project Tested(valueProject({{"n.c", "int f(double x) { return x; }\n"}}),
                 Compiler + " -Wconversion -fdiagnostics-color *.c");
  auto NewFor = [&](const std::string &Text) {
    return newWarnings(
        Tested.Original.Warnings,
        must(Tested.Space.requireBuild({{{"n.c", Text}}})).Warnings);
  };
  CHECK(NewFor("typedef float real;\n\nint f(real x) { return x; }\n").empty());
  auto New = NewFor("int f(double x) { return x; }\n"
                    "int g(double x) { return x; }\n");
  REQUIRE(New.size() == 1);
  CHECK(New[0].Where.Line == 2);
}

TEST_CASE("a build that fails is a value, and one that is empty an error") {
  Project Tested(valueProject(), "gcc main.c value.c");
  Build Broken = must(Tested.Space.build({{{"value.h", "#error no luck\n"}}}));
  CHECK(contains(Broken.Failure, "no luck"));
  CHECK(Tested.printed() == "1");
  CHECK(contains(failureOf(workspaceFor(Tested.Tree.path(), "true").build()),
                 "compiled no C or C++"));
  CHECK(contains(
      failureOf(workspaceFor(Tested.Tree.path(), "exit 4").requireBuild()),
      "status 4"));
}

TEST_CASE("what the build generates is not the user's to change") {
  Project Tested(valueProject(),
                 "echo '#define VALUE 1' >value.h && gcc main.c value.c");
  CHECK(Tested.Space.isUserFile("value.c"));
  CHECK(!Tested.Space.isUserFile("value.h"));
  CHECK(contains(must(Tested.Space.build(ValueIsTwo)).Failure, "overwrites"));
}

TEST_CASE("a plain build holds nothing of ours") {
  Project Tested(R"(printf("%.1f", 0.25 + 1);)");
  Build Plain = must(Tested.Space.requireBuild({.Mode = BuildMode::Plain}));
  CHECK(!contains(must(readFile(Plain.Binaries.at(0))), "amp_"));
  CHECK(printedBy(Tested.Space, Plain) == "1.2");
}

TEST_CASE("a build can add to each compile and each link") {
  Project Tested(
      {{"main.c", program(R"(double cbrt(double); volatile double X = N;
                             printf("%d", (int)(cbrt(X) + 0.5));)")}},
      "gcc -DN=1 -w main.c -o a.out -lm");
  Build Other = must(Tested.Space.requireBuild(
      {.LinkArguments = {"-Wl,-Map,map"}, .CompileArguments = {"-DN=8"}}));
  CHECK(printedBy(Tested.Space, Other, "test -s map && ./a.out") == "2");
  CHECK(Other.Units.at(0).Flags == Tested.Original.Units.at(0).Flags);
}

TEST_CASE("a run's files are results, and each run starts from the same tree") {
  Project Tested(valueProject({{"log", "old\n"}, {"data/in", "x"}}),
                 "gcc main.c value.c && echo built >made");
  for (int Repeat = 0; Repeat < 2; ++Repeat) {
    Results Run = must(Tested.Space.run(
        Tested.Original,
        {"mkdir new && ./a.out >new/out && rm -r data a.out && "
         "echo more | tee -a log made >&2"}));
    CHECK(Run.Streams == Outputs{{"stdout", ""},
                                 {"stderr", "more\n"},
                                 {"new/out", "1"},
                                 {"log", "old\nmore\n"},
                                 {"made", "built\nmore\n"}});
  }
}

TEST_CASE("a dropped build frees its tree, and a workspace its folder") {
  Folder Tree(valueProject());
  Path Root, Spare;
  {
    Workspace Space = workspaceFor(Tree.path(), "gcc main.c value.c");
    Root = Space.root();
    Spare = Space.spareFolder();
    std::optional<Build> Made = must(Space.requireBuild());
    CHECK(exists(Root / "a.out"));
    Made.reset();
    CHECK(!exists(Root));
  }
  CHECK(!exists(Spare.parent_path()));
}

} // namespace amp::test
