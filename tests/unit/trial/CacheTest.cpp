#include "Project.h"

namespace amp::test {
namespace {

std::vector<Path> filesIn(const Path &Folder) {
  return {std::filesystem::directory_iterator(Folder), {}};
}

} // namespace

TEST_CASE("a damaged entry of the cache is a miss") {
  Folder Place;
  Cache Store = {Place.path()};
  std::string Key = keyOf({"a", "b"}), Bytes("x\n\0y", 4);
  Store.keep(Key, Bytes);
  CHECK(Store.find(Key) == Bytes);
  CHECK(!Store.find(keyOf({"ab", ""})));
  Path File = filesIn(Place.path()).at(0);
  std::string Whole = must(readFile(File));
  for (size_t At = 0; At < Whole.size(); ++At) {
    std::string Flipped = Whole;
    Flipped[At] ^= 1;
    for (const std::string &Damaged : {Flipped, Whole.substr(0, At)}) {
      must(writeFile(File, Damaged));
      CHECK(!Store.find(Key));
    }
  }
}

TEST_CASE("the cache drops what was used longest ago, and only its own") {
  Folder Place({{"mine", "kept"}, {"also mine", "kept"}});
  Cache Store = {Place.path(), 4 * 4096};
  auto Age = [&] {
    for (const Path &File : filesIn(Place.path()))
      last_write_time(File, last_write_time(File) - std::chrono::hours(1));
  };
  for (const char *Key : {"a", "b", "c", "d", "e", "f"}) {
    Store.keep(Key, "value");
    Age();
    CHECK(Store.find("a"));
  }
  CHECK(filesIn(Place.path()).size() == 2 + 4);
  CHECK((!Store.find("c") && Store.find("d")));
}

TEST_CASE("objects outlast a workspace, until anything in them would differ") {
  bool UseMounts = GENERATE(true, false);
  std::string Script = "#!/bin/sh\necho \"$*\" >>\"$0.log\"\ngcc \"$@\"";
  Folder Tools({{"my-gcc", Script}, {"my-gcc.log", ""}});
  shell(Tools, "chmod +x my-gcc");
  Folder Tree({{"late/value.h", "#define VALUE 1\n"},
               {"main.c", "#include <value.h>\nstatic int unused;\n" +
                              program(R"(printf("%d", VALUE + MORE);)")},
               {"late/more.h", "#ifndef MORE\n#define MORE 0\n#endif\n"}});
  auto Rebuild = [&] {
    shell(Tools, ": >my-gcc.log");
    Workspace Space = must(Workspace::create(
        {.Directory = Tree.path(),
         .BuildCommand = Tools.path().string() +
                         "/my-gcc -Wall -Iearly -Ilate -include more.h "
                         "$PWD/main.c",
         .UseMounts = UseMounts,
         .CacheFolder = Tree.path() / "cache"}));
    Build Made = must(Space.requireBuild());
    CHECK(Made.Warnings.size() == 1);
    return printedBy(Space, Made) +
           (contains(Tools.read("my-gcc.log"), " -c ") ? " compiled" : "");
  };
  CHECK(Rebuild() == "1 compiled");
  CHECK(Rebuild() == "1");
  must(writeFile(Tree.path() / "early/value.h", "#define VALUE 2\n"));
  CHECK(Rebuild() == "2 compiled");
  shell(Tools, "echo ' -DMORE=1' >>my-gcc");
  CHECK(Rebuild() == "3 compiled");
}

TEST_CASE("compiling ahead does not bind a unit to the wrong header") {
  std::string Unit = "#include <made.h>\n#include \"value.h\"\n";
  Folder Tree(valueProject(
      {{"defaults/made.h", "#define MADE 0\n"},
       {"value.c", Unit + "int value(void) { return MADE * VALUE; }\n"},
       {"other.c", Unit}}));
  Workspace Space =
      workspaceFor(Tree.path(), "mkdir b && cd b && echo '#define MADE 1' "
                                ">made.h && gcc -I. -I../defaults ../*.c");
  checkTunesValue(Space, "b/a.out");
}

} // namespace amp::test
