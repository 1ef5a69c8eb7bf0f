#include "amp/emit/Patch.h"
#include "Fixture.h"

#include <csignal>
#include <poll.h>
#include <random>
#include <sys/wait.h>

namespace amp::test {
namespace {

namespace fs = std::filesystem;

SourceTexts filesIn(const Path &Root) {
  SourceTexts Result;
  for (const auto &Entry : fs::recursive_directory_iterator(Root))
    if (std::string Name = *pathWithin(Root, Entry.path());
        Entry.is_regular_file() && !Name.starts_with(".git/"))
      Result[Name] = must(readFile(Entry.path()));
  return Result;
}

/// What the tree holds once `Tool` has read the patch in it.
SourceTexts patched(const SourceTexts &Before, const SourceTexts &After,
                    std::string_view Tool) {
  Folder Top(SourceTexts{{"changes.patch", must(makePatch(Before, After))}});
  Path Root = Top.path() / "tree";
  for (const auto &[Name, Text] : Before)
    must(writeFile(Root / Name, Text));
  std::string Command =
      fmt::format("cd '{}' && {} <../changes.patch", Root.string(), Tool);
  REQUIRE(std::system(Command.c_str()) == 0);
  return filesIn(Root);
}

const char *const Tools[] = {"git apply --whitespace=nowarn",
                             "git init -q . && git apply --whitespace=nowarn",
                             "git init -q .. && git apply --whitespace=nowarn",
                             "patch -s -p1"};

} // namespace

TEST_CASE("a patch is a plain unified diff of what changed") {
  SourceTexts Before = {{"a.c", "int i;\ndouble x;\n"}, {"b.c", "int j;\n"}};
  CHECK(must(makePatch(Before, {{"a.c", "int i;\nfloat x;\n"}})) ==
        "--- a/a.c\n+++ b/a.c\n@@ -1,2 +1,2 @@\n"
        " int i;\n-double x;\n+float x;\n");
  CHECK(must(makePatch(Before, Before)).empty());
  CHECK(contains(failureOf(makePatch({}, {{"e.h", ""}})), "empty file e.h"));
}

TEST_CASE("a patch carries odd files and names, wherever it is applied") {
  SourceTexts Before, After = {{"new folder/amp.h", "#pragma once\n"}};
  auto Add = [&](const char *Name, std::string Head, std::string Tail) {
    Before[Name] = Head + "double" + Tail;
    After[Name] = Head + "float" + Tail;
  };
  Add("crlf.c", "int i;\r\n\r\n", " x;\r\nint j;\r\n");
  Add("bom.c", "\xef\xbb\xbf", " x;\n");
  Add("latin1.c", "/* caf\xe9 */\n", " x; /* \xb5m */\n");
  Add("unended.c", "", " x;");
  Add("my sources/la r\xc3\xa9ponse.c", "", " x;\n");
  Add("a/b/\"quoted\".c", "index = 1;\ndiff --git\n", " x;\n");
  for (const char *Tool : Tools) {
    CAPTURE(Tool);
    CHECK(patched(Before, After, Tool) == After);
  }
}

TEST_CASE("a subfolder with a namesake inside takes the patch with -p1") {
  SourceTexts After = {{"tree/a.c", "float x;\n"}};
  CHECK(patched({{"tree/a.c", "double x;\n"}}, After,
                "git init -q .. && git apply -p1") == After);
}

TEST_CASE("a patch turns any text into any other") {
  std::mt19937 Random(1);
  auto AnyText = [&] {
    const char *Pieces[] = {"x",  "\n",    "\n",    "\r\n", " ",
                            "\\", "-- a/", "++ b/", "@@",   "\xff"};
    std::string Text;
    for (unsigned Left = Random() % 60; Left; --Left)
      Text += Pieces[Random() % std::size(Pieces)];
    return Text;
  };
  SourceTexts Before, After;
  for (int Index = 0; Index < 60; ++Index) {
    std::string Name = fmt::format("{}.c", Index);
    Before[Name] = AnyText();
    After[Name] = AnyText();
  }
  for (const char *Tool : Tools) {
    CAPTURE(Tool);
    CHECK(patched(Before, After, Tool) == After);
  }
}

TEST_CASE("the user's git settings do not shape a patch") {
  SourceTexts Before = {{"a.c", "a\r\nb\r\n"}}, After = {{"a.c", "a\r\nc\r\n"}};
  std::string Plain = must(makePatch(Before, After));
  Folder Home({{".gitconfig", "[color]\nui = always\n[core]\nautocrlf = true"},
               {"git/attributes", "*.c text eol=lf\n"}});
  const char *Name = GENERATE("HOME", "XDG_CONFIG_HOME", "GIT_EXTERNAL_DIFF");
  const char *Previous = getenv(Name);
  std::string Saved = Previous ? Previous : "";
  setenv(Name, Home.path().c_str(), true);
  std::string Patch = must(makePatch(Before, After));
  Previous ? setenv(Name, Saved.c_str(), true) : unsetenv(Name);
  CHECK(Patch == Plain);
}

TEST_CASE("applying keeps permissions and symbolic links") {
  Folder Tree({{"a.c", "old"}, {"real/b.h", "old"}, {"c.c", "edited"}});
  fs::permissions(Tree.path() / "a.c", fs::perms(0750));
  fs::create_symlink("real/b.h", Tree.path() / "b.h");
  must(applyChanges(
      Tree.path(), {{"a.c", "old"}, {"b.h", "old"}, {"c.c", "same"}},
      {{"a.c", "A"}, {"b.h", "B"}, {"c.c", "same"}, {"new/d.h", "D"}}));
  CHECK(filesIn(Tree.path()) == SourceTexts{{"a.c", "A"},
                                            {"b.h", "B"},
                                            {"real/b.h", "B"},
                                            {"c.c", "edited"},
                                            {"new/d.h", "D"}});
  CHECK(fs::is_symlink(Tree.path() / "b.h"));
  CHECK(fs::status(Tree.path() / "a.c").permissions() == fs::perms(0750));
}

TEST_CASE("applying goes on to its end when the process is killed") {
  SourceTexts Before, After;
  for (int Number = 10; Number < 40; ++Number) {
    Before[fmt::format("{}.c", Number)] = "old";
    After[fmt::format("{}.c", Number)] = "new";
  }
  Folder Tree(Before);
  int Signal = GENERATE(SIGTERM, SIGKILL), Alive[2];
  REQUIRE(pipe(Alive) == 0);
  pid_t Victim = fork();
  if (Victim == 0) {
    setpgid(0, 0);
    signal(Signal, SIG_DFL);
    _exit(llvm::errorToBool(applyChanges(Tree.path(), Before, After)));
  }
  close(Alive[1]);
  // Until the first file is staged, or else until all is over.
  pollfd End = {Alive[0], POLLIN};
  while (std::distance(fs::directory_iterator(Tree.path()), {}) ==
             std::ssize(Before) &&
         !poll(&End, 1, 0))
    continue;
  kill(-Victim, Signal);
  waitpid(Victim, nullptr, 0);
  poll(&End, 1, -1);
  close(Alive[0]);
  CHECK(filesIn(Tree.path()) == After);
}

TEST_CASE("applying changes all files or none") {
  Folder Tree({{"a.c", "old"}, {"z.c", "old"}});
  fs::create_symlink("a.c", Tree.path() / "link.c");
  const SourceTexts Original = filesIn(Tree.path());
  SourceTexts Before = {{"a.c", "old"}};
  SourceTexts After = {{"a.c", "new"}, {"b/c/d.h", "new"}};
  std::string Cause;
  SECTION("a file was edited meanwhile") {
    Before["z.c"] = "older";
    After["z.c"] = "new";
    Cause = "z.c has changed";
  }
  SECTION("a new file is in the way") {
    After["z.c"] = "new";
    Cause = "z.c is to be created, but exists";
  }
  SECTION("two names of one file disagree") {
    Before["link.c"] = "old";
    After["link.c"] = "other";
    Cause = "two names";
  }
  SECTION("a file cannot be staged") {
    After["z.c/e.h"] = "new";
    Cause = "cannot write";
  }
  SECTION("a rename fails after others were made") {
    After["x"] = After["x/y"] = "new";
    Cause = "Is a directory";
  }
  CHECK(contains(failureOf(applyChanges(Tree.path(), Before, After)), Cause));
  CHECK(filesIn(Tree.path()) == Original);
  CHECK(!fs::exists(Tree.path() / "b"));
}

} // namespace amp::test
