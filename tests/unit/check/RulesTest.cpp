// Each rule on snippets, and that safe fixes keep every bit.
#include "amp/check/Rules.h"
#include "Tool.h"
#include "extract/Extract.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <random>

namespace amp::test {
namespace {

using namespace check;

CheckedFile checked(const std::string &Name, const std::string &Text,
                    bool WithHints = false) {
  std::string File = "/nowhere/" + Name;
  Compilation Unit{llvm::sys::findProgramByName("gcc").get(),
                   "/",
                   File,
                   {},
                   Name.ends_with(".cpp")};
  Excerpt Read = must(extractExcerpt(
      Unit, {{File, Text}}, [&](const std::string &In) { return In == File; }));
  return {makeSourceFile(File, Text),
          runRules(Read, must(selectRules("", WithHints)))};
}

struct Case {
  std::string Code;
  /// Empty if nothing is to be said.
  std::string Rule;
  /// Empty if there is no fix. After a `?`, the fix is unsafe.
  std::string Fixed;
};

/// Each case becomes a line in one function.
void expect(const std::string &Name, const std::string &Head,
            const std::vector<Case> &Cases) {
  std::string Text = Head;
  unsigned Line = llvm::count(Head, '\n');
  for (const Case &Each : Cases)
    Text += Each.Code + '\n';
  CheckedFile File = checked(Name, Text + "}\n");
  for (const auto &[Code, Rule, Fixed] : Cases) {
    CAPTURE(Code);
    ++Line;
    std::string Rules, After;
    for (const Diagnostic &Said : File.Found) {
      if (Said.Where.Line != Line)
        continue;
      Rules += Said.Rule.substr(4);
      if (!Said.Mend.Parts.empty())
        After =
            (Said.Mend.IsSafe ? "" : "?") +
            lineOf(makeSourceFile("", textAfterFixes(File, &Said)), Line).str();
    }
    CHECK(Rules == Rule);
    CHECK(After == Fixed);
  }
}

const std::string CHead = R"(#include <float.h>
#include <math.h>
#include <stdlib.h>
#define GAIN 1.7
#define HALF(v) ((v) * 0.5)
#define SAME(v) v
typedef float real;
void f(float x, float y, double d, int n, real r, float *out, double *in) {
)";

} // namespace

TEST_CASE("check: constants and calls that drag floats into double") {
  const std::string Literal = "double-literal", Call = "double-call";
  expect("a.c", CHead,
         {{"y = x * 0.5;", Literal, "y = x * 0.5f;"},
          {"y /= -3.0;", Literal, "y /= -3.0f;"},
          {"y = x * 0.1;", Literal, "?y = x * 0.1f;"},
          {"y = 2.0 * x + y;", Literal, "?y = 2.0f * x + y;"},
          {"y = x * y + 1.0;", Literal, "?y = x * y + 1.0f;"},
          {"y = n * 3.0 * x;", Literal, "?y = n * 3.0f * x;"},
          {"y = fabs(x) * y;", Call, "?y = fabsf(x) * y;"},
          {"y = x * (1.0 / 3);", Literal, "?y = x * (1.0f / 3);"},
          {"y = x * M_PI;", Literal, "?y = x * (float)M_PI;"},
          {"y = x * GAIN;", Literal, "?y = x * (float)GAIN;"},
          {"y = HALF(x);", Literal, ""},
          {"y = SAME(x * 0.5);", Literal, "?y = SAME(x * 0.5f);"},
          {"n = x == 0.1;", Literal, "?n = x == 0.1f;"},
          {"n = x * 3.0 < y;", Literal, "?n = x * 3.0f < y;"},
          {"y = sqrt(x * x + y);", Call, "y = sqrtf(x * x + y);"},
          {"y = (float)sqrt(x);", Call, "y = (float)sqrtf(x);"},
          {"y = fabs(x) / y;", Call, "y = fabsf(x) / y;"},
          {"y = floor(x + 0.5);", Literal, "?y = floorf(x + 0.5f);"},
          {"y = 0.5 * sin(x);", Call, "?y = 0.5f * sinf(x);"},
          {"r = r * 0.5;", Literal, "r = r * 0.5f;"},
          {"r = sqrt(r);", Call, "?r = sqrtf(r);"},
          {"d = x * 0.1;"},
          {"y = (double)x * 0.1;"},
          {"y = (float)(x * 0.1);"},
          {"y = 0.1;"},
          {"y = 0.1 * n;"},
          {"y = x * 1e-300 * 1e300;"},
          {"y = x * rand() / 2147483647.0;"},
          {"n = x < 0.1 || x == 1.0 || fabs(x) < 1e-6;"},
          {"y = x > 0 ? x : 0.0;"},
          {"n = pow(x, 3) <= n;"},
          {"y = x * 0.5; // amp: keep"}});
}

TEST_CASE("check: overloads and templates") {
  expect("a.cpp", "#include <cmath>\n#include <numeric>\nnamespace {\n",
         {{"float a(float x) { return std::sqrt(x); }"},
          {"float b(float x) { return sqrt(x); }", "double-call",
           "float b(float x) { return sqrtf(x); }"},
          {"float c(float x) { return std::pow(x, 3); }", "double-call",
           "?float c(float x) { return std::pow(x, 3.0f); }"},
          {"template <class T> T d(T x) { return sqrt(x); }", "double-call"},
          {"template <class T> T e(T x) { return x * 0.5; }", "double-literal"},
          {"float g(float x) { return d(x) + e(x) + e(2); }"},
          {"double h(double *v) { return std::accumulate(v, v + 9, 0); }",
           "narrowing"},
          {"double i(double *v) { return std::accumulate(v, v + 9, 0.); }"}});
}

TEST_CASE("check: silent narrowing") {
  const std::string Rule = "narrowing";
  expect("a.c", CHead,
         {{"float a = d;", Rule},
          {"y += in[n] * x;", Rule},
          {"d = sqrtf(d);", Rule},
          {"d = abs(d);", Rule},
          {"y = DBL_MAX;", Rule},
          {"y = 1e-50;", Rule},
          {"y = 3.4028235e38;"},
          {"y = (float)d;"},
          {"out[n] = d;"},
          {"double wide[1] = {x}; y = wide[0];"},
          {"y = atof(\"1\");"},
          {"double sum = 0; while (n--) sum += out[n]; y = sum;"}});
}

TEST_CASE("check: forms that cancel") {
  const std::string Rule = "cancelling-form";
  expect(
      "a.c",
      CHead +
          "float s = 0, q = 0; s += x; q += x * x; double w = 0; w += d * d;\n",
      {{"d = exp(d) - 1;", Rule, "?d = expm1(d);"},
       {"y = 2 * (1 - expf(-x));", Rule, "?y = 2 * (-expm1f(-x));"},
       {"d = log(1.0 + d * d);", Rule, "?d = log1p(d * d);"},
       {"d = log(d + 1);", Rule, "?d = log1p(d);"},
       {"d = log(1 - n * d);", Rule, "?d = log1p(-(n * d));"},
       {"d = (1 - cos(d)) / (d * d);", Rule},
       {"d = sqrt(d + 1) - sqrt(d);", Rule},
       {"y = -x + sqrtf(x * x - 4 * y);", Rule},
       {"d = -d + sqrt(d * d - 4 * *in);"},
       {"d = w - s * s / n;"},
       {"y = q / n - (s / n) * (s / n);", Rule},
       {"y = q - s * s / n;", Rule},
       {"y = q - x * x;"},
       {"d = 0.5 * (1 - cos(d));"},
       {"d = log(1 + n) + log(1.0 + n) + log(2 + d) + (exp(1.0) - 1);"},
       {"d = sqrt(d) - sqrt(*in);"}});
}

TEST_CASE("check: hints are off unless asked for") {
  const std::string Nest = R"(
void product(int n, float c[n][n], float a[n][n], float b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
})";
  CHECK(checked("a.c", Nest).Found.empty());
  CheckedFile File = checked("a.c", Nest, /*WithHints=*/true);
  REQUIRE(!File.Found.empty());
  CHECK(File.Found[0].Rule == "amp-matmul");
  CHECK(File.Found[0].Where.Line == 3);
}

TEST_CASE("check: safe fixes keep every bit of random expressions") {
  std::mt19937 Random(9);
  auto Pick = [&](std::vector<std::string> From) {
    return From[Random() % From.size()];
  };
  std::function<std::string(int)> Make = [&](int Depth) -> std::string {
    if (Depth == 0 || Random() % 4 == 0)
      return Pick(
          {"a", "b", "a", "b", "0.5", "3.0", "0.1", "7", "n", "(a * b)"});
    if (Random() % 3 == 0)
      return Pick({"sqrt", "fabs", "floor", "rint", "-", "sin"}) + '(' +
             Make(Depth - 1) + ')';
    std::string Left = Make(Depth - 1), Right = Make(Depth - 1);
    // One that divides integers could trap.
    return '(' + Left + Pick({" + ", " - ", " * ", " / 1.5f / "}) + Right + ')';
  };
  std::string Text = "#include <math.h>\n#include <stdio.h>\n"
                     "#include <string.h>\nstatic float o[300];\n"
                     "static void all(float a, float b, short n) {\n";
  for (int Line = 0; Line < 300; ++Line) {
    std::string Store = Pick({"=", "=", "+=", "*="});
    Text += fmt::format("o[{0}] = b * a; o[{0}] {1} {2}; o[{0}] += a;\n", Line,
                        Store, Make(1 + Line % 2));
  }
  Text += R"(}
int main(void) {
  static unsigned sums[300], state = 1;
  for (int trip = 0; trip < 2000; trip++) {
    float v[2];
    for (int k = 0; k < 2; k++) {
      state = state * 1664525 + 1013904223;
      v[k] = ldexpf((int)state, trip % 3 ? -29 : (int)(state >> 8) % 270 - 175);
    }
    all(v[0], v[1], trip);
    for (int k = 0; k < 300; k++) {
      unsigned bits = 0;
      if (o[k] == o[k])
        memcpy(&bits, &o[k], 4);
      sums[k] = sums[k] * 31 + bits;
    }
  }
  for (int k = 0; k < 300; k++)
    printf("%d %x\n", k, sums[k]);
}
)";
  CheckedFile File = checked("a.c", Text);
  auto Safe = fixesToMake(File, false);
  CHECK(Safe.size() > 15);
  Folder Tree({{"old.c", Text},
               {"new.c", textAfterFixes(File, Safe)},
               {"unsafe.c", textAfterFixes(File, fixesToMake(File, true))}});
  auto Compare = [&](const char *Compiler, const char *Other) {
    return runIn(Tree, fmt::format(
                           "for f in old {}; do {} -w $f.c -lm -o $f && "
                           "./$f > $f.out || exit 2; done; diff old.out $f.out",
                           Other, Compiler))
        .Status;
  };
  for (const char *Compiler :
       {"gcc -O0", "gcc -O2 -march=native", "clang-19 -O2 -march=native"})
    CHECK(Compare(Compiler, "new") == 0);
  CHECK(Compare("gcc -O0", "unsafe") == 1);
}

TEST_CASE("check: every rule has a page, whose example it finds") {
  for (const Rule &Each : allRules()) {
    CAPTURE(Each.Name);
    std::string Page = must(
        readFile(fmt::format(AMP_SOURCE_DIR "/docs/rules/{}.md", Each.Name)));
    llvm::StringRef Code =
        llvm::StringRef(Page).split("```c\n").second.split("```").first;
    CHECK(!Code.empty());
    // The others need a profile or a plan.
    if (!contains(Each.Summary, "profile") && Each.Name != "amp-edited")
      CHECK(llvm::any_of(
          checked("a.c", "#include <math.h>\n" + Code.str(), true).Found,
          [&](const Diagnostic &Said) { return Said.Rule == Each.Name; }));
  }
}

} // namespace amp::test
