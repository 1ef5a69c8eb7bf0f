// The commands from end to end. What they deliver is judged by building it with
// the compiler alone.
#include "Cases.h"
#include "Tool.h"

#include <nlohmann/json.hpp>

namespace amp::test {
namespace {

constexpr std::string_view Variance = R"(#include <stdio.h>
#include <stdlib.h>
static float data[20000];
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 10000;
  float sum = 0, squares = 0;
  for (int i = 0; i < n; i++)
    data[i] = 100.0f + (i * 7919 % 1000) / 333.0f;
  for (int i = 0; i < n; i++) {
    sum += data[i];
    squares += data[i] * data[i];
  }
  float mean = sum / n;
  printf("variance %.12g\n", squares / n - mean * mean);
  return 0;
}
)";

/// A program in double that sleeps for as long as `v` is, so that what the
/// search must choose does not depend on this machine's arithmetic.
std::string slowInDouble(std::string_view Body) {
  return fmt::format(R"(#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
double v[4000];
int main(int argc, char **argv) {{
  int n = argc > 1 ? atoi(argv[1]) : 1000;
  if (sizeof v[0] == 8)
    usleep(20000);
  {}
  return 0;
}}
)",
                     Body);
}

Ran tune(const Folder &Tree, const std::string &Options) {
  return runIn(Tree, "amp-rewrite tune --build 'gcc -O1 a.c -lm' "
                     "--run ./a.out " +
                         Options);
}

nlohmann::json reportOf(const Folder &Tree) {
  return nlohmann::json::parse(Tree.read("amp-out/report.json"));
}

bool hasPatch(const Folder &Tree) {
  return exists(Tree.path() / "amp-out/changes.patch");
}

} // namespace

TEST_CASE("a variance reaches double's accuracy with its data in float") {
  Folder Tree({{"a.c", std::string(Variance)}});
  REQUIRE(tune(Tree, "--check './a.out 20000' --goal accuracy --tolerance 1e-5")
              .Status == 0);
  CHECK(Tree.read("a.c") == Variance);
  std::string Patch = Tree.read("amp-out/changes.patch");

  REQUIRE(runIn(Tree, "amp-rewrite rewrite --build 'gcc a.c' --out again "
                      "--plan amp-out/plan.json")
              .Status == 0);
  CHECK(Tree.read("again/changes.patch") == Patch);

  REQUIRE(runIn(Tree, "git apply amp-out/changes.patch").Status == 0);
  CHECK(contains(Tree.read("a.c"), "static float data["));
  auto Printed = [](std::string_view Text, const char *Flags) {
    return numbersPrintedBy({{"a.c", std::string(Text)}}, "gcc", Flags).at(0);
  };
  double Right = Printed(Variance, "-Dfloat=double");
  CHECK(std::abs(Printed(Variance, "") / Right - 1) > 1e-3);
  CHECK(std::abs(Printed(Tree.read("a.c"), "") / Right - 1) < 1e-5);

  Ran Stale = runIn(Tree, "amp-rewrite rewrite --build 'gcc a.c' "
                          "--plan amp-out/plan.json");
  CHECK(Stale.Status == 2);
  CHECK(contains(Stale.Said, "stale: a.c"));
}

TEST_CASE("a checksum is no evidence for a patch that rounds") {
  Folder Tree({{"a.c", slowInDouble(R"(int checksum = 0;
  for (int i = 0; i < n; i++) v[i] = (i + 0.5) / 3;
  for (int i = 0; i < n; i++) checksum += (int)v[i];
  printf("checksum %d\nsize %g\n", checksum, (argc + 1) / 7.0);)")}});
  Ran Done = tune(Tree, "--tolerance 1e-4");
  CHECK((Done.Status == 0 && !hasPatch(Tree)));
  CHECK(contains(Done.Said, "only exact changes"));
  tune(Tree, "--tolerance 1e-4 --field checksum=1e-4");
  CHECK(hasPatch(Tree));
}

TEST_CASE("the reference does not repeat the errors of a library's floats") {
  std::string Text = R"(#include <cstdio>
#include <numeric>
#include <valarray>
#include <vector>
int main() {
  std::vector<float> v(100000, 0.1f);
  float sum = SUM;
  std::printf("sum %.9g\n", sum / 3);
})";
  auto Tune = [&](const Folder &Tree) {
    return runIn(Tree, "amp-rewrite tune --build 'g++ a.cpp' --run ./a.out "
                       "--goal accuracy --tolerance 1e-6 --apply");
  };
  Folder Folds(
      {{"a.cpp",
        "#define SUM std::accumulate(v.begin(), v.end(), 0.0f)\n" + Text}});
  REQUIRE(Tune(Folds).Status == 0);
  double Third =
      numbersPrintedBy({{"a.cpp", Folds.read("a.cpp")}}, "gcc").at(0);
  CHECK(std::abs(Third * 3e-4 - 1) < 1e-6);

  Ran Refused = Tune(
      Folder({{"a.cpp",
               "#define SUM std::valarray<float>(v.data(), v.size()).sum()\n" +
                   Text}}));
  CHECK(Refused.Status == 2);
  CHECK(contains(Refused.Said, "computes in float inside a library"));
}

TEST_CASE("an accuracy that no type can give ends with status 1") {
  Folder Tree({{"a.c", slowInDouble(R"(v[0] = 1.0 / n;
    printf("%g\n", (1e12 + v[0]) - 1e12);)")}});
  Ran Done = tune(Tree, "--goal accuracy --tolerance 1e-6");
  CHECK(Done.Status == 1);
  CHECK(reportOf(Tree)["outcome"] == "goal-not-met");
  CHECK(!hasPatch(Tree));
}

TEST_CASE("the search keeps in double the sum that needs it") {
  Folder Tree({{"a.c", slowInDouble(R"(double sum = 1e7 + 0.1;
    for (int i = 0; i < n; i++) v[i] = 1.0 / (i + 3);
    for (int i = 0; i < n; i++) sum += v[i];
    printf("<b>sum</b> %g\n", sum - 1e7);)")}});
  Ran Done = tune(Tree, "--tolerance 1e-5 --use precision --time main --apply");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Tree.read("a.c"), "float v[4000];"));
  CHECK(contains(Tree.read("a.c"), "double sum"));
  CHECK(!contains(Tree.read("a.c"), "amp_timer"));

  nlohmann::json Versions = reportOf(Tree)["inputs"][0]["versions"];
  CHECK(Versions[0]["version"] == "this patch");
  CHECK(Versions[0]["error"] < 1e-5);
  CHECK(Versions[1]["version"] == "all float");
  CHECK(Versions[1]["passed"] == false);
  CHECK(contains(Done.Said, "`sum` in `main`: in float, "));
  CHECK(!contains(Tree.read("amp-out/report.html"), "<b>"));
}

TEST_CASE("a check input vetoes what the run input would let through") {
  Folder Tree({{"a.c", slowInDouble(R"(
    for (int i = 0; i < n; i++) v[i] = i * (i + 0.1) + 0.3;
    printf("%g\n", v[n - 1] - (n - 1) * (n - 0.9L) > 0.25 ? v[1] : 0.5);)")},
               {"amp-out/changes.patch", "stale"}});
  REQUIRE(tune(Tree, "--tolerance 1e-5 --check './a.out 4000'").Status == 0);
  CHECK(reportOf(Tree)["outcome"] == "no-worthwhile-change");
  CHECK(!hasPatch(Tree));
}

TEST_CASE("values that never had to round are no evidence for float") {
  Folder Tree({{"a.c", slowInDouble(R"(
    for (int i = 0; i < n; i++) v[i] = 1000000 + i;
    printf("%g\n", (v[n - 1] - v[n - 2]) / 3);)")}});
  Ran Done = tune(Tree, "--tolerance 1e-5");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, "on values that float must round"));
  CHECK(!hasPatch(Tree));
}

TEST_CASE("values that are the same on every input need not have rounded") {
  Folder Tree({{"a.c", slowInDouble(R"(int size = 1000;
    v[0] = size * 1000.0;
    v[1] = size * 1000.0 + 1;
    printf("%g\n", (v[1] - v[0]) / (n + 3));)")}});
  REQUIRE(tune(Tree, "--tolerance 1e-5").Status == 0);
  CHECK(hasPatch(Tree));
}

TEST_CASE("a generator that keeps large integers in doubles stays as it is") {
  Folder Tree({{"a.c", slowInDouble(R"(double seed = 314159265;
    for (int i = 0; i < n; i++) {
      double product = seed * 16807;
      seed = product - 2147483647 * (double)(long)(product / 2147483647);
      v[i] = seed / 2147483647;
    }
    printf("%.9g\n", v[n - 1]);)")}});
  SourceTexts Before = {{"a.c", Tree.read("a.c")}};
  Ran Done = tune(Tree, "--tolerance 1e-5 --apply");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, "integers that are too large for float"));
  CHECK(contains(Tree.read("a.c"), "float v["));
  // On an input that the tune did not see.
  Ran Patched = runIn(Tree, "gcc a.c && ./a.out 4000");
  Ran Original = runIn(Folder(Before), "gcc a.c && ./a.out 4000");
  CHECK(std::abs(std::stod(Patched.Said) / std::stod(Original.Said) - 1) <
        1e-5);
}

TEST_CASE("a choice of extremes that flips in float keeps its data in double") {
  Folder Tree({{"a.c", slowInDouble(R"(int best = 0;
    for (int i = 0; i < n; i++) v[i] = 1 + 1e-10 * (i * 7919 % n);
    for (int i = 0; i < n; i++) if (v[i] > v[best]) best = i;
    printf("%g\n", best / 3.0);)")}});
  REQUIRE(tune(Tree, "--tolerance 1e-5").Status == 0);
  CHECK(!hasPatch(Tree));
}

TEST_CASE("a candidate that hangs or crashes is only a failed candidate") {
  const char *InFloat = GENERATE("for (;;) pause();", "abort();");
  Folder Tree({{"a.c", slowInDouble(fmt::format(R"(v[0] = 1 + 1e-9 / n;
    if (v[0] == 1) {}
    printf("%g\n", v[0] / 3);)",
                                                InFloat))}});
  REQUIRE(tune(Tree, "--tolerance 1e-5").Status == 0);
  CHECK(reportOf(Tree)["outcome"] == "no-worthwhile-change");
}

TEST_CASE("what cannot be tuned gets status 2 and its cause") {
  auto [Body, Options, Cause] =
      GENERATE(table<const char *, const char *, const char *>(
          {{"oops", "", "the build `gcc"},
           {"return 3;", "", "status 3"},
           {"v[0] = n / 3.0;", "", "no results"},
           {R"(printf("%g", getpid() / 3.0);)", "", "from run to run"},
           {R"(char s[9]; sprintf(s, "%.2f", n / 3.0); puts(s);)", "", "finer"},
           {R"(printf("%g", n / 3.0);)", "--time solve", "no function `solve`"},
           {R"(for (int i = 1; i < n; i++) v[i] = v[i - 1] / 3 + 0.1;
           printf("%Lg", n / 3.0L);)",
            "", "depends on"}}));
  Folder Tree({{"a.c", slowInDouble(Body)}});
  Ran Done = tune(Tree, fmt::format("--tolerance 1e-7 {}", Options));
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, Cause));
  CHECK(!hasPatch(Tree));
}

TEST_CASE(
    "a profile and thresholds give casts, and a sweep all their results") {
  Folder Tree({{"a.c", std::string(Variance)},
               {"amp-rewrite.toml", "build = 'gcc a.c'\nrun = './a.out'\n"}});
  REQUIRE(runIn(Tree, "amp-rewrite sweep").Status == 0);
  nlohmann::json Results = reportOf(Tree)["results"];
  size_t Vectors = 0;
  for (const nlohmann::json &Each : Results) {
    Vectors += Each["vectors"].get<size_t>();
    CHECK(!Each["primeVectors"].empty());
  }
  CHECK(Vectors == 279936);
  CHECK(Results.front()["error"] > 1e-3);
  CHECK(Results.back()["error"] < 1e-5);

  std::string Rewrite = "amp-rewrite rewrite --profile amp-out/profile.json ";
  REQUIRE(runIn(Tree, Rewrite + "--apply --thresholds " +
                          Results.back()["primeVectors"][0].get<std::string>())
              .Status == 0);
  CHECK(contains(Tree.read("a.c"), "squares += (double)data[i] * data[i];"));
  CHECK(contains(runIn(Tree, Rewrite).Said, "stale: a.c"));

  must(writeFile(Tree.path() / "amp-out/profile.json",
                 Tree.read("amp-out/profile.json").substr(0, 300)));
  Ran Damaged = runIn(Tree, Rewrite);
  CHECK(Damaged.Status == 2);
  CHECK(contains(Damaged.Said, "damaged profile"));
}

TEST_CASE("a small gain from code that does next to no work is no patch") {
  Folder Tree({{"a.c", slowInDouble(R"(volatile double busy = 0;
  usleep(450000);
  for (int i = 0; i < 100000; i++)
    busy += 0.3 * i;
  for (int i = 0; i < 10; i++)
    v[i] = 0.3 * n / (i + 1);
  printf("%.9g %.9g\n", busy, v[3] + v[7]);)")}});
  REQUIRE(tune(Tree, "--tolerance 1e-4 --use precision").Status == 0);
  CHECK(reportOf(Tree)["inputs"][0]["versions"][0]["passed"] == true);
  CHECK_FALSE(hasPatch(Tree));
}

TEST_CASE("a tune names a file that it could not profile") {
  Folder Tree({{"own/a.c", "#include <stdio.h>\ndouble third(int);\n"
                           "int main(void) { printf(\"%g\\n\", third(1)); }\n"},
               {"other.c", "double third(int n) { return n / 3.0; }\n"}});
  Ran Done = runIn(Tree, "amp-rewrite tune own --build 'gcc a.c ../other.c' "
                         "--run ./a.out --tolerance 1e-4");
  CHECK(contains(Done.Said, "other.c counts as code that never ran"));
}

TEST_CASE("a candidate that is given up early is not blamed on noise") {
  Folder Tree({{"a.c", slowInDouble(R"(usleep(sizeof v[0] == 4 ? 200000 : 0);
  for (int i = 0; i < 10; i++)
    v[i] = 0.3 * n / (i + 1);
  printf("%.9g\n", v[3] + v[7]);)")}});
  CHECK(contains(tune(Tree, "--tolerance 1e-4 --use precision").Said,
                 "float is not measurably faster"));
}

} // namespace amp::test
