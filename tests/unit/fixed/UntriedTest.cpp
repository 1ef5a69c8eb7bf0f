// No trial judges code that the runs do not reach, or another build.
#include "Converted.h"

namespace amp::test {
namespace {

/// `$` stands for an array that busy code has taken to fixed point.
struct Untried {
  std::string Code, Helper;
  /// Makes the helper busy, on an input that would hide its fault.
  std::string Harmless;
};

TEST_CASE("Fixed point is right in code that no run reached", "[fixed]") {
  const std::vector<Untried> Cases = {
      {"$[3] -= one; $[4] /= 3 * one; $[5] *= 1e-20 * one; $[6]++;"},
      {"$[0] = one ? $[2] : one; printf(\"%g\\n\", one ? $[2] : 1e9f);"},
      {"$[0] = float(); $[1] = HALF($[2]);", "#define HALF(x) ((x) * 0.5f)"},
      {"$[0] = MAX($[1], $[2]); $[3] = MAX($[4] * 2, $[5]); $[6] = MAX($[0], "
       "0);",
       "#define MAX(a, b) ((a) > (b) ? (a) : (b))"},
      {"printf(\"%g\\n\", MIN($[2], 1e9f));",
       "#define MIN(a, b) ((a) < (b) ? (a) : (b))"},
      {"next() += 0.25f; next() += 0.25f;",
       "float &next() { static int at; return $[at++]; }"},
      {"sscanf(\"0.5\", \"%2$f %1$f\", &$[0], &$[1]);"},
      {"around(2);",
       "void around(unsigned r) { for (int k = -r; k <= (int)r; k++) "
       "$[0] += $[8 + k] * 0.1f; }",
       "around(0);"},
      {"sumUp(0.25f);",
       "void sumUp(float amp_sum) { for (int k = 1; k < 4; "
       "k++) $[0] += ($[k] + amp_sum) * 0.1f; }",
       "sumUp(0);"}};
  std::string Source, Calls;
  for (auto [Number, Each] : llvm::enumerate(Cases)) {
    std::string Text =
        fmt::format(R"(static float $[16];
{}
static void case{}(int one) {{
  for (int round = 0; round < 9; round++) {{
    for (int i = 0; i < 16; i++)
      $[i] = ((i * 7 + round) % 16 - 5) * 0.21f;
    for (int i = 1; i < 16; i++)
      $[i] = $[i] * 0.7f + $[i - 1] * 0.2f;
    {}
  }}
  if (one) {{ {} }}
  for (int i = 0; i < 16; i++)
    printf("%.9g\n", $[i]);
}}
)",
                    Each.Helper, Number, Each.Harmless, Each.Code);
    for (size_t At = 0; (At = Text.find('$', At)) != Text.npos; ++At)
      if (Text[At + 1] == '[')
        Text.replace(At, 1, fmt::format("a{}", Number));
    Source += Text;
    Calls += fmt::format("  if (k < 0 || k == {0}) case{0}(k >= 0);\n", Number);
  }
  Converted All(withHeaders(Source +
                            "int main(int argc, char **argv) {\n"
                            "  int k = argc > 1 ? atoi(argv[1]) : -1;\n" +
                            Calls + "}\n"),
                {.Main = "main.cpp"});
  for (auto [Number, Each] : llvm::enumerate(Cases)) {
    CAPTURE(Each.Code, All.reasons());
    bool Stays = contains(Each.Code, "MIN") || contains(Each.Code, "next") ||
                 contains(Each.Code, "sscanf");
    CHECK(contains(All.Text, fmt::format("float a{}[", Number)) == Stays);
    CHECK(All.error(std::to_string(Number)) < 1e-4);
  }
}

TEST_CASE("Fixed point guards what another build can redefine", "[fixed]") {
  Converted Named(withHeaders(R"(#ifndef FIRST
#define FIRST 0.2f
#endif
#ifndef LOCAL
#define LOCAL 0.7f
#endif
#ifndef STEP
#define STEP (1.0f / 4)
#endif
static const float taps[2] = {FIRST, 0.9f};
int main(void) {
  const float gain = LOCAL;
  for (int i = 0; i < 64; i++)
    printf("%.9g\n", taps[i % 2] * (i % 7) * gain + taps[1] * STEP);
}
)"));
  INFO(Named.Text);
  REQUIRE(!contains(Named.Text, "const float"));
  for (const char *Flag : {"-DFIRST=0.8f", "-DSTEP=0.3f"}) {
    Named.rebuild(std::string("-pedantic ") + Flag);
    REQUIRE(runIn(Named.Original.Tree,
                  fmt::format("gcc main.c {} -o {}", Flag,
                              (Named.Tree.path() / "original").string()))
                .Status == 0);
    CHECK(Named.error() < 1e-4);
  }
  Named.rebuild("-DLOCAL=30.0f");
  CHECK(Named.stops(""));
  CHECK(contains(runIn(Named.Tree, "gcc -DFIRST=30.0f -c main.c").Said,
                 "amp_fit_constant"));
}

} // namespace
TEST_CASE("the test of a loop's length cannot overflow", "[fixed]") {
  Converted Made(withHeaders(R"(static float a[128];
int main(int argc, char **argv) {
  int first = argc > 1 ? atoi(argv[1]) : 5;
  for (int i = 0; i < 128; i++)
    a[i] = 0.013f * i;
  for (int round = 0; round < 200; round++) {
    int from = (first & 63) + 2147483510, to = from + 20;
    float sum = 0;
    for (int i = from; i < to; i++)
      sum += a[i & 127] * a[(i - round) & 127];
    a[round & 127] = sum * 0.01f;
  }
  printf("%.9g\n", a[7]);
}
)"));
  INFO(Made.Text);
  REQUIRE(contains(Made.Text, "amp_require("));
  CHECK((Made.stops("63") || Made.error("63") < 1e-4));
}

} // namespace amp::test
