// Properties of the path from a plan to a patch.
#include "Cases.h"
#include "amp/analysis/Audit.h"
#include "amp/strategy/precision/Precision.h"

#include <random>

namespace amp::test {
namespace {

/// A program of random arithmetic on positive numbers, so that nothing cancels,
/// declared in every way that there is to spell a type.
std::string randomProgram(std::mt19937 &Random, bool IsCxx) {
  auto Pick = [&](std::initializer_list<const char *> Among) {
    return std::string(Among.begin()[Random() % Among.size()]);
  };
  std::function<std::string(int)> Value = [&](int Depth) {
    if (Depth == 0)
      return Pick({"a", "b", "c", "v[1]", "*p", "s.x", "0.3", "2.0", "1.1f",
                   "THIRD", "M_PI", "(Real)n", "(double)n"});
    std::string Form =
        Pick({"{0} + {1}", "({0}) * ({1})", "({0}) / ({1})", "sqrt({0})",
              "MEAN({0}, {1})", "MAX({0}, {1})", "half({0})", "(REAL)({0})",
              "fmax({0}, {1})", "(n > 2 ? {0} : {1})", "({0}) * n"});
    return fmt::format(fmt::runtime(Form), Value(Depth - 1),
                       Value(Random() % Depth));
  };
  auto Real = [&] {
    return Pick({"double", "double", "float", "Real", "REAL"});
  };
  std::string Text =
      fmt::format(R"(#include <math.h>
#include <stdio.h>
#define THIRD (1.0 / 3)
#define MEAN(x, y) (((x) + (y)) * 0.5)
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define REAL double
typedef REAL Real;
struct S {{ {0} x, y; }};
static {1} half({2} x) {{ return x / 2.0; }}
int main({5}) {{
  int n = 3;
  {3} a = 0.7, v[2] = {{1.0, 1.5}}, *p = v, b = 1.3;
  {4} c = half(0.9);
  struct S s = {{0.5, 0.25}};
)",
                  Real(), Real(), Real(), Real(), Real(), IsCxx ? "" : "void");
  for (int Line = 0; Line < 12; ++Line)
    Text += fmt::format("  s.y = {2};\n  {0} {1} s.y / (1 + s.y);\n",
                        Pick({"a", "b", "c", "v[1]", "*p", "s.x"}),
                        Pick({"=", "+=", "+="}), Value(3));
  return Text +
         R"(  printf("%.9g %.9g %.9g %.9g %.9g %.9g\n", a, b, c, *p, v[1], s.x * n);
})";
}

Choices everyChoice(const Program &P, Direction Wanted) {
  Choices Chosen;
  for (Offer &Each : precision::propose({P, Profile()}, Wanted).Open)
    Chosen.merge(Each.Chosen);
  return Chosen;
}

} // namespace

TEST_CASE("random plans give patches that pass the audit, build and agree") {
  std::mt19937 Random(GENERATE(range(0, 12)));
  bool IsCxx = Random() % 2;
  SourceTexts Files = {{IsCxx ? "a.cpp" : "a.c", randomProgram(Random, IsCxx)}};
  Program P = extract(Folder(Files));

  Choices Chosen = everyChoice(P, Direction::Faster);
  Chosen.merge(everyChoice(P, Direction::MoreAccurate));
  std::erase_if(Chosen, [&](const Choice &) { return Random() % 3 == 0; });
  for (const Expr &E : P.Exprs)
    if (E.Computed != Format::None && Random() % 8 == 0)
      Chosen.insert({"precision", "promote", fmt::format("{:x}", E.Site)});

  INFO(Files.begin()->second);
  SourceTexts Patched = rewrite(P, Chosen);
  INFO(Patched.begin()->second);
  CHECK(Patched != Files);
  std::vector<double> Original = numbersPrintedBy(Files, "gcc");
  std::vector<double> Numbers = numbersPrintedBy(Patched, "gcc");
  REQUIRE(Numbers.size() == 6);
  for (auto [Got, Wanted] : llvm::zip_equal(Numbers, Original))
    CHECK(std::abs(Got - Wanted) <= 1e-5 * Wanted);
}

TEST_CASE("bytes outside the edits stay as they are") {
  std::string Before = "\xef\xbb\xbf// caf\xe9\r\nint f(int n) {\r\n"
                       "\tdouble a = 0.1 * n, // \xe9\r\n\t  b = 0.2;\r\n"
                       "\treturn a + b;\r\n}";
  Program P = extract(Folder({{"a b.c", Before}}));
  Choices Chosen = everyChoice(P, Direction::Faster);
  std::erase_if(Chosen,
                [](const Choice &One) { return One.Subject.ends_with(" b"); });
  CHECK(rewrite(P, Chosen).at("a b.c") ==
        "\xef\xbb\xbf// caf\xe9\r\nint f(int n) {\r\n"
        "\tfloat a = 0.1f * n; // \xe9\r\n\tdouble b = 0.2;\r\n"
        "\treturn a + b;\r\n}");
}

TEST_CASE("the audit notices a type that is not the planned one") {
  Program P = extract(Folder(
      {{"a.c", "int f(void) {\n  double x = 0.1;\n  return x * 0.1;\n}"}}));
  Program Planned = must(applyChoices(P, everyChoice(P, Direction::Faster)));
  std::vector<Edit> Edits = must(editsFor(Planned));
  REQUIRE(Edits.back().Text == "0.1f");
  Edits.pop_back();
  CHECK(failureOf(audit(Planned, Edits,
                        extract(Folder(must(applyEdits(P, Edits)))))) ==
        "a.c:3:12: the compiler reads double where the plan has float");
}

TEST_CASE("a plan cannot change what is pinned, or name what is absent") {
  Program P = extract(Folder({{"a.c", "volatile double x;"}}));
  auto Failure = [&](Choice One) { return failureOf(applyChoices(P, {One})); };
  CHECK(contains(Failure({"precision", "float", "a.c:1:17 x"}), "volatile"));
  CHECK(contains(Failure({"precision", "float", "a.c:1:17 y"}), "not declare"));
  CHECK(contains(Failure({"precision", "half", "a.c:1:17 x"}), "half"));
  CHECK(contains(Failure({"magic", "float", "a.c:1:17 x"}), "magic"));
}

TEST_CASE("a plan of version 1 is read whole, and a damaged one refused") {
  std::string Text = R"({"format": "amp-plan", "version": 1,
    "sources": {"a.c": "00ff"},
    "choices": [{"strategy": "precision", "action": "float",
                 "subject": "a.c:1:8 x"}]})";
  Folder Tree({{"plan.json", Text},
               {"cut.json", Text.substr(0, 90)},
               {"odd.json", R"({"format": "amp-plan", "version": 1,
                                "sources": {}, "choices": [3]})"},
               {"out.json", R"({"format": "amp-plan", "version": 1,
                                "sources": {"/a.c": ""}, "choices": []})"},
               {"new.json", R"({"format": "amp-plan", "version": 2})"}});
  Plan Read = must(readPlan(Tree.path() / "plan.json"));
  CHECK(Read.Sources == Digests{{"a.c", "00ff"}});
  CHECK(Read.Chosen == Choices{{"precision", "float", "a.c:1:8 x"}});
  must(writeFile(Tree.path() / "again.json", toJson(Read)));
  CHECK(must(readPlan(Tree.path() / "again.json")).Chosen == Read.Chosen);
  CHECK(contains(failureOf(readPlan(Tree.path() / "cut.json")), "damaged"));
  CHECK(contains(failureOf(readPlan(Tree.path() / "odd.json")), "damaged"));
  CHECK(contains(failureOf(readPlan(Tree.path() / "out.json")), "no file in"));
  CHECK(contains(failureOf(readPlan(Tree.path() / "new.json")), "version 2"));
}

} // namespace amp::test
