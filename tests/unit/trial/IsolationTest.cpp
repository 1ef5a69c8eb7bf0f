// Each tree here has a way back to itself. It must be tuned rightly or refused,
// and stay as it was, with the help of mounts and without.

#include "Project.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

namespace amp::test {
namespace {

/// A project in a folder of its own, so that it can have neighbours.
struct Nested {
  Nested(const SourceTexts &More, const std::string &Setup,
         const std::string &Name = "my project")
      : Directory(Outer.path() / Name) {
    for (const auto &[File, Text] : valueProject(More))
      must(writeFile(Directory / File, expand(Text)));
    shell(Outer, expand("cd '@' && " + Setup));
    Before = contents();
  }
  ~Nested() {
    CHECK(contents() == Before);
    shell(Outer, "chmod -R u+w .");
  }

  /// Puts the project's path for each `@`.
  std::string expand(llvm::StringRef Text) const {
    return llvm::join(llvm::split(Text, '@'), Directory.native());
  }

  SourceTexts contents() const {
    SourceTexts Files;
    for (const auto &Entry :
         std::filesystem::recursive_directory_iterator(Outer.path()))
      Files[Entry.path()] =
          Entry.is_regular_file() ? digestOf(must(readFile(Entry))) : "";
    return Files;
  }

  Folder Outer;
  Path Directory;
  SourceTexts Before;
};

const std::string Makefile = "a.out: main.o value.o\n\t$(CC) $^\n";

} // namespace

TEST_CASE("a tree that leads back to itself is tuned, and left alone") {
  struct Case {
    SourceTexts Files;
    std::string Setup, Command, Run = "./a.out";
  };
  const Case Cases[] = {
      {{{"Makefile", Makefile}}, "make && touch -d tomorrow *.o a.out", "make"},
      {{{"Makefile", Makefile}}, "make && chmod -R a-w .", "make"},
      {{{"Makefile", Makefile}}, "make", "make -C '@'", "\"@\"/a.out"},
      // Rules that name no source.
      {{{"Makefile", "a.out:\n\tcc main.c value.c\n"}}, "make", "make"},
      {{{"Makefile", Makefile + "value.o:\n\tcc -c value.c\n"}},
       "make",
       "make"},
      {{{"go", "cd \"@\"; rm -f a.out; gcc -I'@' main.c '@/value.c'\n"}},
       "sh go",
       "sh go"},
      {{}, "ln -s '@' self", "cd self && cc *.c", "self/a.out"},
      {{}, "ln -s '../my project' self", "cd self && cc *.c"},
      {{}, "ln -s '@' ../link", "cd '@/../link' && cc *.c"},
      {{}, "mkdir ../a && ln -s '@' ../a/b", "cc ../a/b/*.c -o ../a/b/a.out"},
      // A path that only the running build knows.
      {{}, "pwd | rev >where", "cd \"$(rev where)\" && cc *.c"},
  };
  const Case &Each = Cases[GENERATE(range(0, 11))];
  bool UseMounts = GENERATE(false, true);
  CAPTURE(Each.Setup, Each.Command, UseMounts);
  Nested Tree(Each.Files, Each.Setup);
  Workspace Space =
      workspaceFor(Tree.Directory, Tree.expand(Each.Command), UseMounts);
  checkTunesValue(Space, Tree.expand(Each.Run));
}

TEST_CASE("a tree may be named, and reached, through a link") {
  Nested Tree({}, "cc *.c && mkdir ../a && ln -s '@' ../a/one && "
                  "ln -s '@' ../a/two");
  Path Links = Tree.Outer.path() / "a";
  Workspace Space = workspaceFor(
      Links / "one/",
      fmt::format("cd {}/one && rm a.out && cc *.c", Links.c_str()),
      /*UseMounts=*/false);
  CHECK(Space.directory() == Tree.Directory);
  checkTunesValue(Space, Links / "two/a.out");
}

TEST_CASE("a configured and built CMake folder builds the copy") {
  auto [Setup, Command, Run] =
      GENERATE(table<std::string, std::string, std::string>(
          {{"cmake -B b && make -C b", "make -C b", "b/prog"},
           {"cmake -G Ninja -B b -DCMAKE_C_COMPILER=clang-19 && ninja -C b",
            "cmake --build b", "b/prog"},
           {"cmake . && make", "cmake . -DCMAKE_C_COMPILER=cc && make",
            "./prog"},
           {"true", "cmake -B b && cmake --build b -j2", "b/prog"}}));
  INFO(Setup);
  Nested Tree({{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
                                  "project(p C)\n"
                                  "add_library(value SHARED value.c)\n"
                                  "add_executable(prog main.c)\n"
                                  "target_link_libraries(prog value)\n"}},
              Setup);
  Workspace Space = workspaceFor(Tree.Directory, Command, /*UseMounts=*/false);
  Build Candidate = must(Space.requireBuild(ValueIsTwo));
  REQUIRE(Candidate.Units.size() == 2);
  CHECK(Candidate.Units[1].Source == Space.root() / "value.c");
  CHECK(Candidate.Units[1].InSharedLibrary);
  CHECK(printedBy(Space, Candidate, Run) == "2");
}

TEST_CASE("prebuilt libraries survive, and neighbours can be read") {
  Nested Tree({{"../common/x.c", "#include <y.h>\n"}, {"../common/y.h", ""}},
              "cc -c main.c && ar rc libmain.a main.o && rm main.c main.o");
  Workspace Space = workspaceFor(
      Tree.Directory, "cc -I../common ../common/x.c libmain.a value.c",
      GENERATE(false, true));
  checkTunesValue(Space);
  Build Made = must(Space.requireBuild());
  CHECK(std::ranges::count(Made.Units, Tree.Outer.path() / "common/x.c",
                           &Compilation::Source) == 1);
}

TEST_CASE("a program may be linked into the temporary folder") {
  Folder Tree(valueProject()), Elsewhere;
  std::string Program = Elsewhere.path() / "prog";
  Workspace Space = workspaceFor(Tree.path(), "cc *.c -o " + Program);
  checkTunesValue(Space, Program);
}

TEST_CASE("a build that cannot be kept to the copy is refused") {
  auto [Setup, Command, Reason] = GENERATE(table<std::string, std::string,
                                                 std::string>(
      {{"echo '#include \"@/value.h\"' >>main.c", "cc *.c", "in your own tree"},
       {"mkdir ../bin", "cc *.c -o ../bin/prog", "name a folder that holds"},
       {"mkdir ../lib && cp value.* ../lib", "cd ../lib && cc -c value.c",
        "name a folder that holds"},
       {"mkdir ../o && ln -s ../o out", "cc *.c -o out/a", "would write"},
       {"true", "cc *.c && cp a.out ../prog", "../prog, which is outside"}}));
  INFO(Command);
  Nested Tree({}, Setup);
  Workspace Space =
      workspaceFor(Tree.Directory, Command, GENERATE(false, true));
  CHECK(contains(failureOf(Space.build()), Reason));
}

TEST_CASE("a change is not written through a link that leaves the tree") {
  Nested Tree({}, "mv value.h .. && ln -s ../value.h .");
  Workspace Space = workspaceFor(Tree.Directory, "cc *.c");
  CHECK(printedBy(Space, must(Space.requireBuild())) == "1");
  CHECK(!Space.isUserFile("value.h"));
  CHECK(contains(failureOf(Space.build(ValueIsTwo)), "leads out of the tree"));
}

TEST_CASE("a run's output does not go through a link that leaves the tree") {
  Nested Tree({{"../log", "old "}}, "ln -s ../log .");
  Workspace Space = workspaceFor(Tree.Directory, "cc *.c", /*UseMounts=*/false);
  Results Run = must(Space.run(must(Space.requireBuild()), {"./a.out >>log"}));
  CHECK(Run.Streams["log"] == "old 1");
}

TEST_CASE("mounts, where there are any, stop what nothing else can") {
  if (!must(runCommand({"unshare -m true || unshare -Urm true"})).succeeded()) {
    WARN("this system gives no private mount namespace");
    return;
  }
  Nested Tree({{"../keep", ""}}, "pwd | rev >where");
  Workspace Space =
      workspaceFor(Tree.Directory, "cc *.c && rm \"$(rev where)/main.c\"");
  Results Run =
      must(Space.run(must(Space.requireBuild()), {"./a.out >../keep"}));
  CHECK(contains(describeFailure(Run), "may only be read"));
}

TEST_CASE("without mounts, Landlock keeps commands from the neighbours") {
  if (!canConfine()) {
    WARN("this kernel has no Landlock");
    return;
  }
  // The temporary folder itself has to stay open.
  llvm::SmallString<64> Top;
  REQUIRE(!llvm::sys::fs::createUniqueDirectory("/var/tmp/amp-test", Top));
  Path Outer = Top.c_str();
  auto Tidy = llvm::make_scope_exit([&] { remove_all(Outer); });
  for (const auto &[Name, Text] : valueProject({{"../keep", "old"}}))
    must(writeFile(Outer / "project" / Name, Text));
  Workspace Space = workspaceFor(
      Outer / "project",
      "cc *.c && mkdir d && mv a.out d && mv d/a.out . && ! cp a.out ../keep",
      /*UseMounts=*/false);
  checkTunesValue(Space);
  CHECK(must(readFile(Outer / "keep")) == "old");
}

TEST_CASE("large files are handed from build to build, and stay as they were") {
  std::string Large(300000, 'x');
  Nested Tree({{"data", Large}, {"made", Large}}, "true");
  Workspace Space = workspaceFor(Tree.Directory, "cc *.c && echo 1 >> made");
  Build First = must(Space.requireBuild());
  Build Second = must(Space.requireBuild(ValueIsTwo));
  std::string Inode = "./a.out > /dev/null; stat -c %i data";
  CHECK(printedBy(Space, First, Inode) == printedBy(Space, Second, Inode));
  for (const Build &Each : {First, Second, First, must(Space.requireBuild())})
    CHECK(printedBy(Space, Each, "./a.out >> data; stat -c %s data made") ==
          "300001\n300002\n");
}

TEST_CASE("data that is too large to copy is read where it is") {
  if (!canMount()) {
    WARN("this system gives no private mount namespace");
    return;
  }
  Folder Tree(valueProject());
  shell(Tree, "truncate -s 3G data && printf end >> data");
  Workspace Space = workspaceFor(Tree.path(), "cc *.c");
  Build Made = must(Space.requireBuild());
  CHECK(printedBy(Space, Made, "./a.out; tail -c 3 data") == "1end");
  CHECK(contains(describeFailure(must(Space.run(Made, {"./a.out > data"}))),
                 "remove an old output first"));
  CHECK(must(Space.run(Made, {"rm data; ./a.out > data"})).Streams["data"] ==
        "1");
}

TEST_CASE("a run of anything but the build is an error") {
  Nested Tree({}, "mkdir ../old && cc -shared -fPIC value.c -o ../old/libv.so "
                  "&& cc *.c -o ../old/prog");
  Workspace Space =
      workspaceFor(Tree.Directory,
                   "cc -shared -fPIC value.c -o libv.so && cc main.c -L. -lv");
  Build Made = must(Space.requireBuild());
  CHECK(printedBy(Space, Made, "LD_LIBRARY_PATH=. ./a.out") == "1");
  CHECK(contains(failureOf(Space.run(Made, {"../old/prog"})), "did not use"));
  CHECK(contains(failureOf(Space.run(Made, {"LD_LIBRARY_PATH=../old ./a.out"})),
                 "old/libv.so, not the one"));
}

TEST_CASE("a change to the user's tree is noticed, but not one to the output") {
  Folder Tree(valueProject());
  Workspace Space =
      must(Workspace::create({Tree.path(), "cc *.c", {Tree.path() / "a/out"}}));
  must(writeFile(Tree.path() / "a/out/report", ""));
  must(Space.checkUntouched());
  shell(Tree, "rm main.c");
  CHECK(contains(failureOf(Space.build()), "main.c has changed"));
}

} // namespace amp::test
