// What one tune leaves for the next: its cache, and the first original.
#include "Tool.h"
#include "amp/strategy/Plan.h"

#include <nlohmann/json.hpp>

namespace amp::test {
namespace {

/// In float, `a` and `b` each put 6e-8 on the result, and save a sleep.
constexpr std::string_view TwoSteps = R"(#include <stdio.h>
#include <unistd.h>
double a[2000];
double b[2000];
int main(void) {
  for (int i = 0; i < 2000; i++) a[i] = 1 + (59 + i * 1e-6) * 1e-9;
  for (int i = 0; i < 2000; i++) b[i] = 1 + (59 + i * 1e-6) * 1e-9;
  long double x = a[1000], y = b[1000];
  usleep((x > 1) * 12000 + (y > 1) * 12000);
  printf("%Lg\n", x + y - 1);
  return 0;
}
)";

nlohmann::json tuneReport(const Folder &Tree, const std::string &Options) {
  REQUIRE(
      runIn(Tree, "amp-rewrite tune --build 'gcc a.c' --run ./a.out " + Options)
          .Status == 0);
  return nlohmann::json::parse(Tree.read("amp-out/report.json"));
}

/// The lineage as it comes back from a file.
Lineage saved(Lineage Past) {
  Folder Out({{"plan.json", toJson(Plan{.Past = std::move(Past)})}});
  return must(readPlan(Out.path() / "plan.json")).Past;
}

Ancestry trace(const Lineage &Past, const SourceTexts &Now,
               const SourceTexts &Then = {}) {
  return must(traceAncestry(saved(Past), digestsOf(Then), Folder(Now).path()));
}

} // namespace

TEST_CASE("later tunes do not spend the tolerance again") {
  Folder Tree({{"a.c", std::string(TwoSteps)}});
  CHECK(tuneReport(Tree, "--tolerance 1e-7 --keep b")["outcome"] == "patched");
  REQUIRE(runIn(Tree, "git apply amp-out/changes.patch").Status == 0);

  nlohmann::json Second = tuneReport(Tree, "--tolerance 1e-7");
  CHECK(Second["outcome"] == "no-worthwhile-change");
  CHECK(Second["inheritedError"] > 5e-8);

  nlohmann::json Third = tuneReport(Tree, "--tolerance 2e-7 --apply");
  CHECK(Third["outcome"] == "patched");
  CHECK(Third["againstFirstOriginal"] == true);
  CHECK(Third["inputs"][0]["versions"][0]["error"] > 1e-7);
  Plan Last = must(readPlan(Tree.path() / "amp-out/plan.json"));
  CHECK(Last.Past.Files.at("a.c").FirstText == TwoSteps);
}

TEST_CASE("a repeated tune resumes, unless an input outside DIR has changed") {
  Folder Tree({{"a.c", std::string(TwoSteps)}});
  Folder Elsewhere(SourceTexts{{"input", "one"}});
  auto Tune = [&] {
    Ran Done = runIn(Tree, "amp-rewrite tune --build 'gcc a.c' --tolerance "
                           "1e-7 --run './a.out; cat " +
                               Elsewhere.path().string() + "/input'");
    REQUIRE(contains(Done.Said, "Verified patch"));
    CHECK(contains(Done.Said, "trying a candidate"));
    return contains(Done.Said, "profiling") ? "afresh" : std::string("resumed");
  };
  CHECK(Tune() == "afresh");
  CHECK(Tune() == "resumed");
  must(writeFile(Elsewhere.path() / "input", "two"));
  CHECK(Tune() == "afresh");
}

TEST_CASE("the first original is remade while no patched file is edited") {
  SourceTexts First = {{"a.c", "double x; // \xe9\r\n"}, {"b.c", "int y;\n"}};
  SourceTexts Tuned = {{"a.c", "float x; // \xe9\r\n"}};
  Lineage Past;
  recordPatch(Past, First, Tuned);
  Ancestry Unapplied = trace(Past, First, First);
  CHECK((Unapplied.FirstOriginal.empty() && Unapplied.Notes.empty()));

  Tuned["b.c"] = "long y;\n";
  Ancestry Applied = trace(Past, Tuned, First);
  CHECK(Applied.FirstOriginal == SourceTexts{{"a.c", First["a.c"]}});
  CHECK(contains(Applied.Notes.at(0), "edits to b.c"));

  Tuned["a.c"] = "int z;\n  float  x; // \xe9\n";
  Ancestry Edited = trace(Past, Tuned);
  CHECK(Edited.FirstOriginal.empty());
  CHECK(contains(Edited.Notes.at(0), "Edited since"));
  CHECK(contains(trace(Edited.Known, Tuned).Notes.at(0), "comes on top"));
  CHECK(trace(Edited.Known, First).Notes.empty());
}

TEST_CASE("a comment is no edit of a patched file, but a string is") {
  SourceTexts First = {{"a.c", "double x; char *s = \"a // b\";\n"}};
  std::string Tuned = "float x; char *s = \"a // b\";\n";
  Lineage Past;
  recordPatch(Past, First, {{"a.c", Tuned}});
  CHECK(trace(Past, {{"a.c", "// why\n" + Tuned}}).FirstOriginal == First);
  CHECK(trace(Past, {{"a.c", "float x; char *s = \"a // c\";\n"}})
            .FirstOriginal.empty());

  // As the first plans kept it.
  Past.Files["a.c"].Versions = {digestOf(Tuned)};
  Past.Files["a.c"].AddedLines = {digestOf("floatx;char*s=\"a//b\";")};
  CHECK(trace(Past, {{"a.c", Tuned}}).FirstOriginal == First);
  CHECK(firstEditedLine(Past.Files["a.c"], Tuned + "int y;\n") == 2u);
}

TEST_CASE("a program whose build runs a generator of its own is tuned") {
  Folder Tree({{"a.c", "#include \"made.h\"\n" + std::string(TwoSteps)},
               {"generate.c", R"(#include <stdio.h>
int main(void) {
  double third = 1;
  for (int i = 0; i < 2; i++) third /= 3;
  printf("static const double ninth = %.17g;\n", third);
  return 0;
})"}});
  Ran Done = runIn(
      Tree, "amp-rewrite tune --build 'gcc generate.c -o g && ./g "
            ">made.h && gcc a.c' --run ./a.out --tolerance 0 --absolute 1e-5");
  REQUIRE(contains(Done.Said, "Verified patch"));
  std::string Patch = Tree.read("amp-out/changes.patch");
  CHECK((!contains(Patch, "generate.c") && !contains(Patch, "b/made.h")));
}

} // namespace amp::test
