#include "Converted.h"
#include "amp/emit/Printer.h"
#include "amp/strategy/fixed/Sweep.h"

#include <random>

namespace amp::test {
namespace {

TEST_CASE("Fixed point gives the right answer or the handler", "[fixed]") {
  Converted Tracker(sourceOf("examples/tracker/tracker.c"));
  CHECK(!contains(Tracker.Text, "float history"));
  for (const char *Fresh : {"1", "2", "77", "4001", "5 10000 0.5"})
    CHECK(Tracker.error(Fresh) < 1e-4);
  CHECK((Tracker.stops("1 10000 3") || Tracker.error("1 10000 3") < 1e-4));
  for (const char *Wild :
       {"1 10000 100", "1 10000 1e5", "1 10000 nan", "1 10000000"})
    CHECK(Tracker.stops(Wild));
  CHECK(Tracker.run("1 10000 1e-6").Status == 0);

  must(writeFile(Tracker.Tree.path() / "own.c",
                 "#include <stdlib.h>\nvoid own(const char *file, int line) "
                 "{ exit(file && line ? 7 : 1); }\n"));
  Tracker.rebuild("-DAMP_FIXED_HANDLER=own own.c");
  CHECK(Tracker.run("1 10000 100").Status == 7);
  Tracker.rebuild("-DAMP_FIXED_SATURATE");
  CHECK(Tracker.run("1 100000 100").Status == 0);
}

TEST_CASE("Fixed point passes over a zero that has no text", "[fixed]") {
  Converted Cleared(withHeaders(R"(float a[64];
int main() {
  for (int i = 0; i < 64; i++)
    a[i] = (i - 7) * 0.01f;
  a[8] = {};
  printf("%.9g %.9g\n", a[8], a[9]);
})"),
                    {.Main = "main.cpp"});
  CHECK(Cleared.error("") < 1e-4);
}

TEST_CASE("Fixed point by default leaves state in float", "[fixed]") {
  Converted Tracker(sourceOf("examples/tracker/tracker.c"), {.IsNamed = false});
  CHECK(contains(Tracker.Text, "float history"));
  CHECK(contains(Tracker.reasons(), "could not start again in float"));
  for (const char *Quiet : {"1 10000 1e-2", "1 10000 1e-4", "1 10000 1e-6"})
    CHECK(Tracker.error(Quiet) < 1e-4);
}

TEST_CASE("Fixed point in a region falls back on float", "[fixed]") {
  Converted Curve(withHeaders(R"(
static float curve(float x, float y) {
  float sum = 0;
  for (int i = 1; i < 4; i++)
    sum += x * y * i;
  if (x < y)
    x = y;
  return sum + sqrtf(x * x + y * y) / (x + y) * sinf(x);
}
int main(int argc, char **argv) {
  float scale = argc > 1 ? strtof(argv[1], NULL) : 1;
  for (int i = 1; i < 200; i++)
    printf("%.9g\n", curve(scale * (i % 17 + 3) / 20, scale * (i % 11 + 2) / 13));
}
)"),
                  {.IsNamed = false});
  INFO(Curve.reasons());
  REQUIRE(contains(Curve.Text, "amp_in_float:"));
  CHECK(Curve.error() > 0);
  for (const char *Scale :
       {"1", "3", "100", "1e5", "0.1", "1e-2", "1e-4", "1e-6", "0", "nan"})
    CHECK(Curve.error(Scale) < 1e-4);
}

TEST_CASE("Fixed point converts loop nests", "[fixed]") {
  bool IsCareful = GENERATE(false, true);
  Converted Nests(withHeaders(R"(#define N 22
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
typedef double real;
static real a[N][N], b[N][N], c[N][N], d[N][N], v[N];
static void work(int n, real alpha) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n - 1; j++)
      c[i][j] *= 0.75;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n - 1; j++)
        c[i][j] += alpha * a[i][k] * b[k][j];
  }
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) {
      d[i][j] = 0;
      for (int k = 0; k < n; k++)
        d[i][j] += a[i][k] * b[j][k];
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      for (int k = 0; k < j; k++)
        b[i][j] -= a[i][k] * b[i][k] / 64;
      for (int k = 0; k <= j; k++)
        a[i][j] += a[i][k] / 32;
      v[i] = LARGER(v[i], a[i][j] + c[j][i]);
    }
}
int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      a[i][j] = (i * 7 + j * 3) % 19 / 19.0;
      c[i][j] = b[i][j] = (i * 5 + j) % 23 / 11.0 - 0.5;
    }
  work(argc > 1 ? atoi(argv[1]) : N, 1.3);
  for (int i = 0; i < N * N; i++)
    printf("%.9g\n", v[i / N] + b[i / N][i % N] + c[i / N][i % N] + d[i / N][i % N]);
}
)"),
                  {.IsCareful = IsCareful});
  INFO(Nests.Text);
  CHECK(contains(Nests.Text, "amp_sum"));
  CHECK(llvm::StringRef(Nests.Text).count("amp_q_tile(") ==
        (IsCareful ? 0 : 2));
  for (const char *Size : {"22", "7", "3", "0"})
    CHECK(Nests.error(Size) < (IsCareful ? 1e-6 : 1e-4));
}

TEST_CASE("Fixed point converts at scanf, and heeds annotations", "[fixed]") {
  Converted Input(withHeaders(R"(
int main(int argc, char **argv) {
  float v[2] = {0.25f, 0.5f}; // amp: range(-1000, 1000)
  float total = 0, unused = 2, step;
  float ticks = 0; // amp: range(5)
  int count = sscanf(argv[argc - 1], "%f,%f", &v[0], v + 1);
  for (int i = 0; i < 100; i++) {
    step = v[i % 2] * 0.3f;
    total += step - v[0] / 7;
    ticks += 0.01f;
  }
  printf("%d %.9g %g %d\n", count, total, unused + ticks, (int)(total * 4));
}
)"),
                  {.Arguments = "0.9,1.5"});
  CHECK(contains(Input.Text, "amp_read2"));
  for (const char *Given : {"0.9,1.5", "0.73", "900,-350"})
    CHECK(Input.error(Given) < 1e-4);
  CHECK(Input.stops("1,2000"));
  CHECK(Input.stops("nan"));
  CHECK(contains(Input.reasons(), "its annotation is not"));
}

TEST_CASE("Fixed point leaves what it cannot see, and says why", "[fixed]") {
  Converted Mixed(withHeaders(R"(#include <algorithm>
#include <vector>
#define SCALE(x, by) do x *= by; while (0)
int main() {
  std::vector<float> plain(64), filled(64);
  float raw[64], hidden[64], rest = 100;
  std::fill(filled.begin(), filled.end(), 0.7f);
  for (int i = 0; i < 64; i++) {
    plain[i] = i * 0.1f + filled[i];
    raw[i] = plain[i] * plain[i] * 0.3f;
    hidden[i] = plain[i] * 1.7f + 1;
    SCALE(hidden[i], 1.1f);
  }
  float shown = 0;
  std::for_each(filled.begin(), filled.end(), [&](float given) { shown += given * 0.3f; });
#ifdef VERBOSE
  printf("%g\n", shown);
#endif
  int trips = 0;
  for (; rest > 1e-9f; trips++)
    rest *= 0.7f;
  fwrite(raw, sizeof raw, 0, stdout);
  for (float each : plain)
    printf("%.9g\n", each + raw[9] + hidden[63] + shown + trips);
}
)"),
                  {.Main = "main.cpp"});
  INFO(Mixed.Text << Mixed.reasons());
  CHECK(contains(Mixed.reasons(), "`filled` in `main`: not in fixed point"));
  CHECK(contains(Mixed.reasons(), "`fwrite`"));
  CHECK(contains(Mixed.reasons(), "a macro hides"));
  CHECK(contains(Mixed.reasons(), "hand it a value unseen"));
  CHECK(contains(Mixed.reasons(), "leaves out uses it"));
  CHECK(contains(Mixed.reasons(), "it decides when a loop ends"));
  CHECK(Mixed.error() < 1e-4);
}

TEST_CASE("Fixed point mixes integers in, and divides", "[fixed]") {
  Converted Mixed(withHeaders(R"(static float x[64], y[64];
int main(int argc, char **argv) {
  int offset = argc - 1;
  float quiet = argc > 1 ? strtof(argv[1], NULL) : 1;
  volatile float share[64];
  for (int i = 0; i < 64; i++) {
    short small = i % 3;
    share[i] = 0.78 / (i + 1);
    x[i] = (i * 37 % 64 + 30) * 0.01f;
    y[i] = (x[i] + offset) + (x[i] - small);
    y[i] += x[i] * quiet / ((x[i] + 1) * quiet);
  }
  for (int i = 0; i < 64; i++)
    printf("%.9g\n", y[i] + share[i]);
}
)"));
  CHECK(contains(Mixed.Text, "amp_qdiv_near"));
  CHECK(Mixed.error() < 1e-5);
  CHECK(Mixed.error("0.02") < 1e-3);
}

TEST_CASE("Fixed point takes half words where they pay", "[fixed]") {
  Converted Half(withHeaders(R"(static float x[64], y[64];
int main(void) {
  for (int i = 0; i < 64; i++)
    x[i] = (i * 37 % 64 - 30) / 33.0f;
  for (int i = 1; i < 64; i++)
    y[i] = 0.3f * x[i] + x[i] * x[i - 1];
  for (int i = 0; i < 64; i++)
    printf("%g\n", y[i]);
}
)"),
                 {.Machine = "cortex-m0", .Tolerance = 1e-2});
  CHECK(contains(Half.Tree.read("amp_fixed.h"), "typedef int16_t"));
  CHECK(Half.error() < 1e-2);
}

std::string randomExpression(std::mt19937 &Random, int Depth) {
  static const char *Leaves[] = {"a",     "b",     "c", "0.37f", "3",
                                 "-2.5f", "0.01f", "i", "8"};
  static const char *Forms[] = {"({0} + {1})",
                                "({0} - {1})",
                                "({0} * {1})",
                                "({0} * {1})",
                                "({0} / (1.5f + fabsf({1})))",
                                "sqrtf(1 + fabsf({0} + a))",
                                "(b + fminf({0}, {1}))",
                                "(-({0}) * cosf(a))",
                                "(c * expf(b) + logf(2 + a) * {0})"};
  if (Depth == 0)
    return fmt::format("(float){}", Leaves[Random() % std::size(Leaves)]);
  std::string First = randomExpression(Random, Depth - 1);
  std::string Second = randomExpression(Random, Random() % Depth);
  return fmt::format(fmt::runtime(Forms[Random() % std::size(Forms)]), First,
                     Second);
}

TEST_CASE("Fixed point never wraps in random expressions", "[fixed]") {
  std::mt19937 Random(1);
  std::string Cases;
  for (int Each = 0; Each < 24; ++Each)
    Cases += fmt::format("    if (which < 0 || which == {}) {{\n"
                         "      float r = a * 0.5f + {};\n"
                         "      printf(\"%.9g\\n\", r);\n    }}\n",
                         Each, randomExpression(Random, 3));
  Converted All(withHeaders(fmt::format(R"(
int main(int argc, char **argv) {{
  int which = argc > 1 ? atoi(argv[1]) : -1;
  float scale = argc > 2 ? strtof(argv[2], NULL) : 1;
  for (int i = 0; i < 50; i++) {{
    float a = scale * (i * 7 % 50 - 20) / 61, b = scale * (i * 11 % 50 - 25) / 9;
    float c = scale * (i * 13 % 50) * 0.21f;
{}  }}
}}
)",
                                        Cases)),
                {.IsCareful = GENERATE(false, true)});
  REQUIRE(contains(All.Text, "amp_qdiv"));
  for (int Each = 0; Each < 24; ++Each) {
    llvm::StringRef Rest =
        llvm::StringRef(All.Text).split(fmt::format("== {})", Each)).second;
    INFO(Rest.split('}').first.str());
    CHECK(All.error(std::to_string(Each)) < (All.How.IsCareful ? 1e-5 : 1e-3));
    std::string Larger = fmt::format("{} 2.9", Each);
    CHECK((All.stops(Larger) || All.error(Larger) < 1e-3));
  }
}

TEST_CASE("Fixed point's bound counts an early return", "[fixed]") {
  Converted Early(withHeaders(R"(static float x[64];
static float pick(int i) {
  if (i % 2)
    return (x[i] + 1000) - 1000;
  return x[i] * 0.5f;
}
int main(void) {
  for (int i = 0; i < 64; i++)
    x[i] = i * 0.0137f;
  for (int i = 0; i < 64; i++)
    printf("%.9g\n", pick(i));
}
)"));
  CHECK(Early.error() > 1e-5);
  CHECK(fixed::sweep(Early.evidence()).Points[0].RelativeBound > Early.error());
}

TEST_CASE("Fixed point keeps its error bound for every q", "[fixed]") {
  std::string Name = GENERATE("black-scholes", "fft", "k-means");
  Converted Case(sourceOf("tests/bench/programs/fixed/" + Name + ".c"),
                 {.Tolerance = 1e-2});
  fixed::Swept Found = fixed::sweep(Case.evidence());
  REQUIRE(Found.Points.size() == 33);
  CAPTURE(Name, Case.Text);
  CHECK(Found.Points.back().Casts <= Found.Points[0].Casts);
  CHECK(Found.ForError <= Found.ForSpeed);
  CHECK(std::isfinite(Found.Points[0].AbsoluteBound));
  std::vector<double> Meant = numbersPrintedBy(textsOf(Case.P), "gcc");
  for (int Q : {0, 32}) {
    CAPTURE(Q);
    std::vector<double> Got =
        numbersPrintedBy(rewrite(Case.P, Found.Points[Q].Chosen), "gcc");
    double Off = 0;
    for (auto [A, B] : llvm::zip_equal(Got, Meant))
      Off = std::max(Off, std::abs(A - B));
    CHECK(Off <= Found.Points[Q].AbsoluteBound);
  }

  // The host has no use for it unasked.
  Evidence OnHost = Case.evidence();
  OnHost.Machine = nullptr;
  OnHost.IsNamed = false;
  CHECK(fixed::propose(OnHost, Direction::Faster).Open.empty());
  CHECK(contains(
      failureOf(applyChoices(Case.P, {{"fixed", "store q3_9 30", "x"}})),
      "is not one of `fixed`"));
}

} // namespace
} // namespace amp::test
