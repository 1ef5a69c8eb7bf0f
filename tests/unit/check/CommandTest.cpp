// `check` and `init` as users, hooks and editors run them.
#include "Tool.h"
#include "amp/strategy/Plan.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace amp::test {
namespace {

using llvm::StringRef;

const std::string Half = "float half(float x) { return x * 0.5; }\n";
const std::string HalfFixed = "float half(float x) { return x * 0.5f; }\n";
const std::string Tenth = "float tenth(float x) { return x * 0.1; }\n";

size_t warningsIn(const Ran &Done) {
  return StringRef(Done.Said).count(": warning: ");
}

/// Follows keys and positions, such as `runs/0/results`.
llvm::json::Value at(const std::string &Json, StringRef Way) {
  llvm::json::Value Whole = must(llvm::json::parse(Json));
  const llvm::json::Value *Part = &Whole;
  for (StringRef Step : llvm::split(Way, '/')) {
    size_t Position = 0;
    if (Step.getAsInteger(10, Position))
      Part = Part->getAsObject()->get(Step);
    else
      Part = Position < Part->getAsArray()->size()
                 ? &(*Part->getAsArray())[Position]
                 : nullptr;
    REQUIRE(Part);
  }
  return *Part;
}

} // namespace

TEST_CASE("check: findings read as a compiler's, and set the exit status") {
  Folder Tree({{"src/a b.c", "#include \"m.h\"\n" + Half +
                                 "float g(float x) { return HALF(x); }\n"},
               {"include/m.h", "#define HALF(v) ((v) * 0.5)\n"},
               {"clean.c", HalfFixed},
               {"bad.c", "#include \"lost.h\"\n"}});
  Ran Done = runIn(Tree, "amp-rewrite check src");
  CHECK(Done.Status == 1);
  CHECK(Done.Said.starts_with("src/a b.c:2:34: warning: '0.5' is a double"));
  CHECK(contains(Done.Said, "[amp-double-literal]\n"));
  CHECK(contains(Done.Said, "src/a b.c:3:27: warning: "));
  CHECK(contains(Done.Said, "include/m.h:1:9: note: expanded from this macro"));
  CHECK(!contains(Done.Said, "\x1b"));
  CHECK(runIn(Tree, "amp-rewrite check \"$PWD/src\"")
            .Said.starts_with(Tree.path().string()));

  Done = runIn(Tree, "amp-rewrite check clean.c");
  CHECK((Done.Status == 0 && Done.Said.empty()));
  Done = runIn(Tree, "amp-rewrite check bad.c src");
  CHECK((Done.Status == 2 && warningsIn(Done) == 2));
  CHECK(contains(Done.Said, "'lost.h' file not found"));
  for (auto [Arguments, Cause] :
       {std::pair("", "needs a FILE"),
        {"lost.c", "cannot read lost.c"},
        {"src -p none", "does not exist"},
        {"src --rules amp-x", "no rule"},
        {"src --format xml", "use text or json"},
        {"src - ", "standard input"},
        {"src --header-filter '('", "--header-filter"}}) {
    Done = runIn(Tree, fmt::format("amp-rewrite check {}", Arguments));
    CHECK((Done.Status == 2 && contains(Done.Said, Cause)));
  }
}

TEST_CASE("check: colour is for terminals, and yields to NO_COLOR") {
  Folder Tree(SourceTexts{{"a.c", Half}});
  for (bool IsOff : {false, true})
    CHECK(IsOff !=
          contains(runIn(Tree, fmt::format("NO_COLOR={} TERM=xterm script -qc "
                                           "'amp-rewrite check a.c' log",
                                           IsOff ? "1" : ""))
                       .Said,
                   "\x1b["));
}

TEST_CASE("check: flags come from a database, or follow two dashes") {
  Folder Tree({{".git/HEAD", ""},
               {"src/a.c", "#include \"a.h\"\n#ifdef ON\n" + Half + "#endif\n"},
               {"src/a.h", "#ifdef ON\n" + Tenth + "#endif\n"}});
  auto Count = [&](const std::string &Arguments) {
    return warningsIn(runIn(Tree, "amp-rewrite check " + Arguments));
  };
  CHECK(Count("src/a.c") == 0);
  CHECK(Count("src/a.c -- -DON") == 1);
  CHECK(Count("src/a.c --extra-arg=-DON --header-filter 'a[.]h'") == 2);
  must(writeFile(
      Tree.path() / "other/compile_commands.json",
      fmt::format(R"([{{"directory": "{}/src", "file": "a.c", "command":
                  "/gone/gcc -DON -MD -MF a.d -Werror -c a.c -o a.o"}}])",
                  Tree.path().string())));
  CHECK(Count("src/a.c -p other") == 1);
  CHECK(Count("src/a.h -p=other") == 1);
  std::filesystem::rename(Tree.path() / "other", Tree.path() / "build");
  CHECK(Count("src") == 2);
  CHECK(Count("src --") == 0);
  CHECK(!std::filesystem::exists(Tree.path() / "src/a.d"));
}

TEST_CASE("check: a header is read through its user, or in either language") {
  Folder Tree({{"a/t.h", "inline real half(real x) { return x * 0.5; }\n"},
               {"a/t.c", "typedef float real;\n#include \"t.h\"\n"},
               {"b/n.h", "namespace n { inline " + Half + "}\n"},
               {"c/main.cc", "using real = float;\n#include \"all.h\"\n"},
               {"c/all.h", "#include \"t.h\"\n"},
               {"c/t.h", "inline real half(real x) { return x * 0.5; }\n"}});
  Ran Done = runIn(Tree, "amp-rewrite check a/t.h b/n.h c");
  CHECK((Done.Status == 1 && warningsIn(Done) == 3));
}

TEST_CASE("check: NOLINT and --rules silence findings") {
  Folder Tree(SourceTexts{{"a.c", R"(#define HALF(v) ((v) * 0.5) // NOLINT
void f(float x) {
  x *= 0.1; // NOLINT
  x *= 0.1; /* NOLINT(other, amp-double-*) */
  // NOLINTNEXTLINE(amp-double-literal)
  x *= 0.1;
  // NOLINTBEGIN(amp-*)
  x *= 0.1;
  // NOLINTEND(amp-*)
  x = HALF(x);
  x *= 0.1; // NOLINT(amp-narrowing)
})"}});
  Ran Done = runIn(Tree, "amp-rewrite check a.c");
  CHECK((warningsIn(Done) == 1 && Done.Said.starts_with("a.c:11:")));
  CHECK(runIn(Tree, "amp-rewrite check a.c --rules=-amp-double-*").Status == 0);
}

TEST_CASE("check: every way to make the fixes gives the same bytes") {
  auto Saved = [](const std::string &Line) {
    return "\xef\xbb\xbf/* caf\xe9 */\r\n" + Line + Tenth;
  };
  for (const char *Line : {"! amp-rewrite check 'a b.c' --fix",
                           "amp-rewrite check . --diff > p; git apply p",
                           "amp-rewrite check . --export-fixes y/f.yaml; "
                           "clang-apply-replacements-19 y",
                           "amp-rewrite check --fix --stdin-filename new.c < "
                           "'a b.c' > o; mv o 'a b.c'"}) {
    Folder Tree(SourceTexts{{"a b.c", Saved(Half)}});
    CHECK(runIn(Tree, Line).Status == 0);
    CHECK(Tree.read("a b.c") == Saved(HalfFixed));
  }
  Folder Tree(SourceTexts{{"a.c", Half + Tenth}});
  runIn(Tree, "amp-rewrite check a.c --fix -- -ffast-math");
  CHECK(Tree.read("a.c") == Half + Tenth);
  CHECK(runIn(Tree, "echo | amp-rewrite check --stdin-filename a.c").Status ==
        0);
  CHECK(runIn(Tree, "amp-rewrite check a.c --fix --unsafe-fixes").Status == 0);
  CHECK(contains(Tree.read("a.c"), "x * 0.1f"));
}

TEST_CASE("check: SARIF and JSON have places, fixes and lasting fingerprints") {
  Folder Tree(SourceTexts{{"a b.c", "/* \xc3\xa9 */" + Half}});
  auto Output = [&](const char *Kind) {
    runIn(Tree, fmt::format("amp-rewrite check . --format {} > out", Kind));
    return Tree.read("out");
  };
  std::string Sarif = Output("sarif"), Json = Output("json");
  const std::string Result = "runs/0/results/0/";
  const std::string Place = Result + "locations/0/physicalLocation/";
  CHECK((at(Sarif, Place + "artifactLocation/uri") == "a%20b.c"));
  CHECK((at(Sarif, Place + "region/startColumn") == 41));
  CHECK((at(Json, "findings/0/column") == 42));
  CHECK((at(Sarif, Result + "fixes/0/artifactChanges/0/replacements/0/"
                            "insertedContent/text") == "0.5f"));
  CHECK((at(Json, "findings/0/fix/safe") == true));
  must(writeFile(Tree.path() / "a b.c", Tenth + "  " + Tree.read("a b.c")));
  CHECK((at(Output("sarif"), "runs/0/results/1/partialFingerprints") ==
         at(Sarif, Result + "partialFingerprints")));
}

TEST_CASE("check: a saved profile gives its faults while it is fresh") {
  Folder Tree(SourceTexts{{"src/a.c", R"(#include <stdio.h>
int main(void) {
  float sum = 0;
  for (int i = 0; i < 100000; i++)
    sum += 0.1f;
  printf("%f\n", sum);
})"}});
  REQUIRE(runIn(Tree, "amp-rewrite profile --build 'gcc src/a.c' --run ./a.out")
              .Status == 0);
  Ran Done = runIn(Tree, "cd src && amp-rewrite check a.c");
  CHECK(Done.Said.starts_with("a.c:5:9: warning: "));
  CHECK(contains(Done.Said, "[amp-absorption]"));
  CHECK(runIn(Tree, "echo >> src/a.c; amp-rewrite check src").Status == 0);
}

TEST_CASE("check: a committed plan notices edits to tuned code") {
  const std::string Old = "int n;\ndouble v[9];\n",
                    Tuned = "int n;\nfloat v[9];\n";
  Plan Made;
  recordPatch(Made.Past, {{"a.c", Old}}, {{"a.c", Tuned}});
  Folder Tree({{"tuned.json", toJson(Made)},
               {"amp-rewrite.toml", "plan = 'tuned.json'"}});
  auto With = [&](const std::string &Text) {
    must(writeFile(Tree.path() / "a.c", Text));
    return runIn(Tree, "amp-rewrite check a.c");
  };
  CHECK(With(Tuned).Status == 0);
  CHECK(With(Old + "int more;\n").Status == 0);
  CHECK(With("/* Two\nlines. */\nint n; // count\n\nfloat /* real */ v[9];\n")
            .Status == 0);
  CHECK(With("// new\nint n; // count\nfloat v[9]; // real\nint more;\n")
            .Said.starts_with("a.c:4:1: "));
  Ran Done = With(Tuned + "int more;\n");
  CHECK((Done.Said.starts_with("a.c:3:1: ") &&
         contains(Done.Said, "[amp-edited]")));
}

TEST_CASE("check: the hooks stop a commit, and mend it") {
  Folder Tree({{"hooks/.pre-commit-hooks.yaml",
                must(readFile(AMP_SOURCE_DIR "/.pre-commit-hooks.yaml"))},
               {"work/a.c", Half},
               {"work/notes.txt", Tenth}});
  const std::string Set = "export HOME=$PWD GIT_CONFIG_NOSYSTEM=1; unset "
                          "XDG_CACHE_HOME PRE_COMMIT_HOME; ";
  REQUIRE(runIn(Tree, Set + R"(set -e
    git config --global user.name t; git config --global user.email t@t
    cd hooks; git init -q; git add -A; git commit -qm hooks
    echo "repos: [{repo: $PWD, rev: '$(git rev-parse HEAD)',
      hooks: [{id: amp-rewrite-check}, {id: amp-rewrite-fix}]}]" \
      > ../work/.pre-commit-config.yaml
    cd ../work; git init -q; pre-commit install)")
              .Status == 0);
  const std::string Commit = Set + "cd work; git add -A; git commit -m work";
  Ran Done = runIn(Tree, Commit);
  CHECK((Done.Status == 1 && contains(Done.Said, "a.c:1:34: warning:")));
  CHECK(Tree.read("work/a.c") == HalfFixed);
  CHECK(runIn(Tree, Commit).Status == 0);
}

TEST_CASE("init guesses the build and the program") {
  const std::pair<SourceTexts, std::string_view> Trees[] = {
      {{{"Makefile", "CC := gcc\nEXE = heat\n.PHONY: all\nall: $(EXE)\n"}},
       "\nrun = \"./heat\""},
      {{{"Makefile", "%.o: %.c\nlu: lu.o\r\n"}}, "\nrun = \"./lu\""},
      {{{"Makefile", ".PHONY: help\nhelp:\n"}}, "\n# run = "},
      {{{"CMakeLists.txt",
         "project(sim C)\nadd_executable(${PROJECT_NAME} a.c)"}},
       "\nrun = \"./amp-build/sim\""},
      {{{"meson.build", "executable('m', 'a.c')"}},
       "\nrun = \"./amp-build/m\""}};
  for (const auto &[Files, Line] : Trees) {
    Folder Tree(Files);
    CHECK(runIn(Tree, "amp-rewrite init").Status == 0);
    CHECK(contains(Tree.read("amp-rewrite.toml"), Line));
  }
  Folder Tree(SourceTexts{{"src/a.c", "int main(void) { return 0; }"}});
  CHECK(runIn(Tree, "amp-rewrite init && amp-rewrite profile").Status == 0);
  CHECK(contains(runIn(Tree, "amp-rewrite init").Said, "exists"));
  CHECK(runIn(Folder(), "amp-rewrite init").Status == 2);
}

} // namespace amp::test
