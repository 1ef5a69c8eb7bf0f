// What selection writes, and that the program still prints the same numbers.
#include "Cases.h"
#include "Tool.h"
#include "amp/strategy/operators/Library.h"
#include "amp/strategy/operators/Operators.h"
#include "amp/strategy/precision/Precision.h"
#include "amp/trial/Target.h"

#include <bit>
#include <random>

using namespace amp;
using namespace amp::test;

namespace {

const Target WithoutFpu{.Name = "test"};

/// As if every operation had run once.
Profile profileOf(const Program &P) {
  std::vector<SiteProfile> Sites;
  for (const Expr &E : P.Exprs)
    if (E.Site)
      Sites.push_back({.Id = E.Site,
                       .Native = E.Computed,
                       .Where = P.locate(E.At),
                       .Count = 100});
  Profile Seen;
  mergeSites(Seen, Sites);
  return Seen;
}

Offers offersFor(const Program &P, double Tolerance) {
  return operators::propose({.P = P,
                             .Seen = profileOf(P),
                             .Tolerance = Tolerance,
                             .Machine = &WithoutFpu},
                            Direction::Faster);
}

/// Every offer, with nothing inline, so that the tests compile quickly.
Choices choicesFor(const Program &P, double Tolerance) {
  Choices Chosen;
  for (Offer &Each : offersFor(P, Tolerance).Open)
    Chosen.merge(Each.Chosen);
  std::erase_if(Chosen, [](auto &Each) { return Each.Action == "hot"; });
  return Chosen;
}

std::string withoutForms(std::string Text) {
  for (size_t At; (At = Text.find("_call")) != std::string::npos;)
    Text.erase(At, 5);
  return Text;
}

void checkSameNumbers(const SourceTexts &Before, const SourceTexts &After,
                      double Tolerance, const std::string &Flags = "") {
  std::vector<double> Old = numbersPrintedBy(Before, "gcc", Flags);
  std::vector<double> New = numbersPrintedBy(After, "gcc", Flags);
  REQUIRE(Old.size() == New.size());
  REQUIRE(!Old.empty());
  for (auto [Position, Was, Is] : llvm::enumerate(Old, New))
    if (!(std::isnan(Was) && std::isnan(Is)) &&
        std::bit_cast<uint64_t>(Was) != std::bit_cast<uint64_t>(Is) &&
        !(std::abs(Was - Is) < Tolerance * (1 + std::abs(Was))))
      FAIL(fmt::format("number {} is {}, not {}", Position, Is, Was));
}

struct Case {
  std::string Written;
  /// Empty if it stays.
  std::string Selected;
};

/// Each case is the body of a function, whose results are printed for several
/// inputs. `p` and `q` may overlap.
std::string programOf(llvm::ArrayRef<Case> Cases, const std::string &Preamble) {
  std::string Text = "#include <math.h>\n#include <stdio.h>\n" + Preamble +
                     "\nfloat r, s, a[4], b[4];\ndouble d;\nint k;\n";
  std::string Calls;
  for (auto [Number, Each] : llvm::enumerate(Cases)) {
    Text += fmt::format("static void f{}(float x, float y, float z, double w, "
                        "int n, float *p, float *q) {{\n  {}\n}}\n",
                        Number, Each.Written);
    Calls += fmt::format("f{}, ", Number);
  }
  return Text + fmt::format(R"(
void (*cases[])(float, float, float, double, int, float *, float *) = {{{}}};
int main(void) {{
  static const float in[] = {{0.1f, -2.7f, 3.3f, 0.0f, -0.0f, 1e-39f, 47.9f, 0.6f, -1.3f, 9.1f, 0.8f}};
  for (unsigned c = 0; c < sizeof cases / sizeof *cases; c++)
    for (int i = 0; i < 8; i++) {{
      for (int j = 0; j < 4; j++)
        a[j] = in[i + j], b[j] = in[10 - j];
      r = s = in[i + 3], d = 0.3, k = 5;
      cases[c](in[i], in[i + 1], in[i + 2], i & 1 ? 0.7 : -1e3, i % 3, a, i & 2 ? a : b);
      printf("%a %a %a %d %a %a %a %a %a\n", r, s, d, k, a[0], a[1], a[2], b[0], b[1]);
    }}
}}
)",
                            Calls);
}

void check(llvm::ArrayRef<Case> Cases, double Tolerance,
           const std::string &Preamble = "",
           const std::string &NewPreamble = "", const char *File = "a.c") {
  SourceTexts Files = {{File, programOf(Cases, Preamble)}};
  Program P = extract(Folder(Files));
  SourceTexts Patched = rewrite(P, choicesFor(P, Tolerance));
  std::string Text = withoutForms(Patched.at(File));
  for (auto [Number, Each] : llvm::enumerate(Cases)) {
    llvm::StringRef Body =
        llvm::StringRef(Text).split(fmt::format("void f{}(", Number)).second;
    if (Each.Selected != "?")
      CHECK(Body.split("{\n  ").second.split("\n}\n").first.str() ==
            (Each.Selected.empty() ? Each.Written : Each.Selected));
  }
  INFO(Text);
  CHECK(contains(Text, NewPreamble));
  checkSameNumbers(Files, Patched, Tolerance, "-Wno-unused-parameter");
}

std::string refusalsOf(const std::string &Code, const char *File = "a.c") {
  std::string Reasons;
  for (const Refusal &Each :
       offersFor(extract(Folder({{File, Code}}), {"-fopenmp"}), 1).Refused)
    Reasons += fmt::format("{}: {}\n", Each.Where.Line, Each.Reason);
  return Reasons;
}

} // namespace

// clang-format off
TEST_CASE("selection at tolerance 0 keeps every bit") {
  check({
    {"r = x * y + z;", "r = amp_addf(amp_mulf(x, y), z);"},
    {"r = (x - y) / (z);", "r = amp_divf(amp_subf(x, y), (z));"},
    {"r = 2 * x; s = y / 2; d = w * 0.125;", "r = amp_mul2f(x); s = amp_div2f(y); d = amp_scaleb(w, -3);"},
    {"r = x / -4.0f; s = y + y; a[0] = x / SIZE;", "r = amp_scalebf(-x, -2); s = amp_mul2f(y); a[0] = amp_mulf(x, 1.0f / SIZE);"},
    {"r = p[n] * p[n]; s = p[n] * p[0];", "r = amp_squaref(p[n]); s = amp_mulf(p[n], p[0]);"},
    {"r = x * x + fabsf(y); s = x * x + y;", "r = amp_addnnf(amp_squaref(x), fabsf(y)); s = amp_addf(amp_squaref(x), y);"},
    {"r += x; p[n] /= y; s++; --d;", "r = amp_addf(r, x); p[n] = amp_divf(p[n], y); s = amp_addf(s, 1); d = amp_sub(d, 1);"},
    {"*p++ *= x; *p -= next();", "amp_mulf_to(&*p++, x); amp_subf_to(&*p, next());"},
    {"r = x++; s *= -1;"},
    {"r = next() - next();"},
    {"r = *p++ * *q++;", "r = amp_mulf(*p++, *q++);"},
    {"k = x < y || w >= 1; if (z) k += !x;", "k = amp_ltf(x, y) || amp_ge(w, 1); if (amp_nef(z, 0)) k += !amp_nef(x, 0);"},
    {"r = n; s = (float)k * w; k = x;", "r = amp_i32_to_f32(n); s = amp_f64_to_f32(amp_mul(amp_f32_to_f64(amp_i32_to_f32(k)), w)); k = amp_f32_to_i32(x);"},
    {"k = (short)w; k += 0.5f; r += w;", "k = (short)amp_f64_to_i32(w); k = amp_f32_to_i32(amp_addf(amp_i32_to_f32(k), 0.5f)); r = amp_f64_to_f32(amp_add(amp_f32_to_f64(r), w));"},
    {"r = x * 0.75; s = x * 0.1; k = y > 0.0;", "r = amp_mulf(x, 0.75); s = amp_f64_to_f32(amp_mul(amp_f32_to_f64(x), 0.1)); k = amp_gtf(y, 0.0);"},
    {"r = sqrt(x); d = sqrt(w); s = ldexpf(y, n);", "r = amp_sqrtf(x); d = amp_sqrt(w); s = amp_scalebf(y, n);"},
    {"r = sinf(x); s = fabs(y);"},
    {"static float c = 2.0f * 3; const float h = 0.5f; r = h * h; s = c; k = sizeof(x * y);"},
    {"r = x * // why\n      y;", "r = amp_mulf(x, // why\n      y);"},
  }, 0, "#define SIZE 8\nfloat next(void) { static const float all[] = {1, 7, 3}; static volatile int i; return all[i++ % 3]; }");
}

TEST_CASE("selection with a tolerance fuses") {
  check({
    {"r = x * y + z; s = y - x * z; a[0] = x * z - 3;", "r = amp_fmaf(x, y, z); s = amp_fmaf(-x, z, y); a[0] = amp_fmaf(x, z, -3);"},
    {"r = x * y - (x + z) * z;", "r = amp_dp2f(x, y, -amp_addf(x, z), z);"},
    {"r = x * y -\n      -z * y;", "r = amp_dp2f(x, y,\n      -(-z), y);"},
    {"r = x * x + y * y + z * z;", "r = amp_fsaf(z, amp_sosf(x, y));"},
    {"float t = 0; for (int i = 0; i < n; i++) t = t + p[i] * p[i]; r = sqrtf(t);", "float t = 0; for (int i = 0; i < n; i++) t = amp_fsaf(p[i], t); r = amp_sqrtf(t);"},
    {"float t = x; for (int i = 0; i < n; i++) t += p[i] * p[i]; r = t;", "float t = x; for (int i = 0; i < n; i++) t = amp_addf(t, amp_squaref(p[i])); r = t;"},
    {"*p++ -= x * y; r = x * y - 0u;", "amp_fmaf_to(&*p++, -x, y); r = amp_fmaf(x, y, -(float)0u);"},
    {"r = 2 * x + y; d = x * y + w;", "r = amp_addf(amp_mul2f(x), y); d = amp_add(amp_f32_to_f64(amp_mulf(x, y)), w);"},
    {"r = sinf(x); s = powf(y, 2); d = fma(w, w, 1);", "r = amp_sinf(x); s = amp_squaref(y); d = amp_fma(w, w, 1);"},
    {"r = cosf(x * y);\n  s = sinf(x * y);", "amp_sincosf(amp_mulf(x, y), &s, &r);"},
    {"double c = cos(w), t = -sin(w);\n  d = c / t;", "double sine, cosine;\n  amp_sincos(w, &sine, &cosine);\n  double c = cosine, t = -sine;\n  d = amp_div(c, t);"},
    {"r = sinf(x); x = y; s = cosf(x);", "r = amp_sinf(x); x = y; s = amp_cosf(x);"},
  }, 1e-5);
}

TEST_CASE("selection pairs sums and differences where no store comes between") {
  check({
    {"r = x + y;\n  s = x - y;", "amp_addsubf(x, y, &r, &s);"},
    {"r = y - x * z; s = x * z + y;", "amp_addsubf(y, amp_mulf(x, z), &s, &r);"},
    {"r = (x + y) / (x - y);", "float sum, difference;\n  amp_addsubf(x, y, &sum, &difference);\n  r = amp_divf(sum, difference);"},
    {"r = x + y; /* both */ s = x - y;", "float sum, difference;\n  amp_addsubf(x, y, &sum, &difference);\n  r = sum; /* both */ s = difference;"},
    {"r = x + y; x = z; s = x - y;", "r = amp_addf(x, y); x = z; s = amp_subf(x, y);"},
    {"r = n ? x + y : 0; s = x - y;", "r = n ? amp_addf(x, y) : 0; s = amp_subf(x, y);"},
    {"p[1] = p[0] - x; p[0] += x;", "amp_addsubf(p[0], x, &p[0], &p[1]);"},
    {"p[n] = p[0] - x; p[0] += x;", "p[n] = amp_subf(p[0], x); p[0] = amp_addf(p[0], x);"},
    {"q[0] = p[0] - x; p[0] += x;", "q[0] = amp_subf(p[0], x); p[0] = amp_addf(p[0], x);"},
    {"p[0] = x + y; q[0] = x - y;", "float sum, difference;\n  amp_addsubf(x, y, &sum, &difference);\n  p[0] = sum; q[0] = difference;"},
    {"for (int i = 0; i < n; i++) { int j = i + n; p[j] = p[i] - x; p[i] += x; }", "for (int i = 0; i < n; i++) { int j = i + n; amp_addsubf(p[i], x, &p[i], &p[j]); }"},
    {"for (int i = 0; i < n; i++) { int j = i + n; j = i; p[j] = p[i] - x; p[i] += x; }", "for (int i = 0; i < n; i++) { int j = i + n; j = i; p[j] = amp_subf(p[i], x); p[i] = amp_addf(p[i], x); }"},
    {"{ a[1] = a[0] - x; b[1] = b[0] - y; a[0] += x; b[0] += y; }", "{ float sum, difference; amp_addsubf(a[0], x, &sum, &difference); a[1] = difference; float sum2, difference2; amp_addsubf(b[0], y, &sum2, &difference2); b[1] = difference2; a[0] = sum; b[0] = sum2; }"},
    {"struct V { float v; } t[1] = {{x}}, u[2] = {{y}, {z}}, *o = u; o[n & 1].v = t[0].v + y; r = t[0].v - y; s = u[0].v;", "struct V { float v; } t[1] = {{x}}, u[2] = {{y}, {z}}, *o = u; amp_addsubf(t[0].v, y, &o[n & 1].v, &r); s = u[0].v;"},
    {"struct W { float v; } t[1] = {{x}}, *o = t; o->v = t[0].v + y; r = t[0].v - y;", "struct W { float v; } t[1] = {{x}}, *o = t; o->v = amp_addf(t[0].v, y); r = amp_subf(t[0].v, y);"},
    {"r = a[0] + x; bump(); s = a[0] - x;", "r = amp_addf(a[0], x); bump(); s = amp_subf(a[0], x);"},
  }, 0, "extern float a[4];\nvoid bump(void) { a[0] = 5; }");
}

TEST_CASE("selection edits a macro where all its uses agree") {
  check({
    {"r = LERP(x, y, z); s = LERP(y, x * y, 0.5f);", "r = LERP(x, y, z); s = LERP(y, amp_mulf(x, y), 0.5f);"},
    {"r = SQUARE(x); k = SQUARE(n);"},
    {"r = TIMES(x, 2); s = TIMES(x, x);"},
    {"r = LOOSE(x, y); s = LOOSE(x + y, z);"},
    {"r = MAX(x * y, z); d = ROOT(w);", "r = MAX(amp_mulf(x, y), z); d = ROOT(w);"},
    {"TURN(r, s, x, y);"},
  }, 1e-5,
  "#define LERP(a, b, t) ((a) + ((b) - (a)) * (t))\n#define SQUARE(v) ((v) * (v))\n#define TIMES(a, b) ((a) * (b))\n#define LOOSE(a, b) a * b\n"
  "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define ROOT(v) sqrt(v)\n#define TURN(u, v, a, b) do { \\\n  u = (a) + (b); \\\n  v = (a) - (b); \\\n} while (0)",
  "#define LERP(a, b, t) (amp_fmaf((amp_subf((b), (a))), (t), (a)))\n#define SQUARE(v) ((v) * (v))\n#define TIMES(a, b) (amp_mulf((a), (b)))\n#define LOOSE(a, b) a * b\n"
  "#define MAX(a, b) (amp_gtf((a), (b)) ? (a) : (b))\n#define ROOT(v) amp_sqrt(v)\n");
}

TEST_CASE("selection in C++ minds templates and constant expressions") {
  check({
    {"r = mean(x, y); s = twice(x); d = twice(w);"},
    {"constexpr float c = cube(2.0f) * 3; r = cube(x) * c;", "constexpr float c = cube(2.0f) * 3; r = amp_mulf(cube(x), c);"},
    {"auto f = [&](float v) { return(v * y); }; r = f(x);", "auto f = [&](float v) { return amp_mulf(v, y); }; r = f(x);"},
    {"std::vector<float> v{x, y}; v[1] += static_cast<float>(n); r = std::sqrt(v[1]);", "std::vector<float> v{x, y}; v[1] = amp_addf(v[1], amp_i32_to_f32(n)); r = amp_sqrtf(v[1]);"},
    {"auto b = x < y; k = sizeof b + (x < z && y > 0);", "auto b = bool(amp_ltf(x, y)); k = sizeof b + (amp_ltf(x, z) && amp_gtf(y, 0));"},
    {"(r += x) *= y; k = z ? 1 : 2;", "amp_mulf_to(&(r = amp_addf(r, x)), y); k = amp_nef(z, 0) ? 1 : 2;"},
  }, 0,
  "#include <vector>\ntemplate <class T> T mean(T a, T b) { return (a + b) / 2; }\ntemplate <class T> T twice(T a) { return a * 2; }\nconstexpr float cube(float v) { return v * v * v; }",
  "T mean(T a, T b) { return amp_div2f(amp_addf(a, b)); }\ntemplate <class T> T twice(T a) { return a * 2; }\nconstexpr float cube(float v) { return v * v * v; }", "a.cpp");
}

TEST_CASE("selection says why it leaves code alone") {
  CHECK(refusalsOf("#include <fenv.h>\nfloat f(float x) { fesetround(FE_UPWARD); return x / 3; }") == "2: the program uses the floating-point environment, which they neither read nor set\n");
  CHECK(refusalsOf("#include <errno.h>\n#include <math.h>\nint f(float *x) { *x = sqrtf(*x * 3); return errno; }") == "3: the program reads errno, which our operators do not set\n");
  CHECK(refusalsOf("volatile float v; void f(float x) { v += x; }") == "1: it updates something volatile or atomic\n");
  CHECK(refusalsOf("float v; void f(float x) {\n#pragma omp atomic\nv += x; }") == "3: OpenMP prescribes the form of an atomic statement\n");
  CHECK(refusalsOf("float f(float x) {\n x *= 3; // amp: keep\n return x; }") == "2: it is to be kept as it is\n");
  CHECK(refusalsOf("inline float f(float x) { return x * 3; }") == "1: C lets no external inline function call a static one\n");
  CHECK(refusalsOf("#define M(a) ((a) * 3)\nfloat f(float x) { return M(x); }\n#ifdef OTHER\nint g(int i) { return M(i); }\n#endif") == "2: code that `#if` leaves out uses its macro too\n");
}

TEST_CASE("selection is offered only without an FPU, with exact operators to fall back on") {
  Program P = extract(Folder(SourceTexts{{"a.c", "float f(float x, float y) { return x * y + 1; }"}}));
  CHECK(operators::propose({P, profileOf(P)}, Direction::Faster).Open.empty());
  Offer Only = offersFor(P, 1e-4).Open.at(0);
  CHECK(contains(rewrite(P, Only.Chosen).at("a.c"), "amp_fmaf(x, y, 1)"));
  Only.Chosen.merge(Only.Safeguards);
  CHECK(contains(rewrite(P, Only.Chosen).at("a.c"), "amp_addf(amp_mulf(x, y), 1)"));
  CHECK(contains(failureOf(applyChoices(P, {{"operators", "hot", "often"}})), "`hot often` is not one of `operators`"));
}

TEST_CASE("selection inlines the hottest lines that fit the budget") {
  Program P = extract(Folder(SourceTexts{{"a.c", "void f(float *v) {\nv[0] = v[1] * v[2];\nv[1] = v[2] * v[3];\nv[2] = v[3] * v[4];\n}\n"}}));
  auto Inlined = [&](unsigned Budget) {
    std::string Text = rewrite(P, {{"operators", "exact", "f"}, {"operators", "hot", "50 a.c:2"}, {"operators", "hot", "900 a.c:3"}, {"operators", "budget", std::to_string(Budget)}}).at("a.c");
    return std::array{contains(Text, "v[0] = amp_mulf("), contains(Text, "v[1] = amp_mulf("), contains(Text, "v[2] = amp_mulf(")};
  };
  unsigned One = operators::costOf(operators::Op::Mul, operators::Binary32).Bytes;
  CHECK(Inlined(0) == std::array{false, false, false});
  CHECK(Inlined(One) == std::array{false, true, false});
  CHECK(Inlined(100 * One) == std::array{true, true, false});
}
// clang-format on

TEST_CASE("selection follows retyping, also into copied helpers") {
  SourceTexts Files = {{"a.c", R"(#include <math.h>
#include <stdio.h>
static double dot(const double *v, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) s += v[i] * sqrt(v[i] + 0.1);
  return s;
}
double narrow[2] = {1.5, 2.25};
double wide[2] = {0.3, 7}; // amp: keep
int main(void) {
  double t = wide[1] * wide[0];
  printf("%.9g %.9g\n", dot(narrow, 2) * t, dot(wide, 2));
}
)"}};
  Program P = extract(Folder(Files));
  Choices Chosen = choicesFor(P, 1e-5);
  for (Offer &Each : precision::propose({P, Profile()}, Direction::Faster).Open)
    Chosen.merge(Each.Chosen);
  SourceTexts Patched = rewrite(P, Chosen);
  std::string Text = withoutForms(Patched.at("a.c"));
  INFO(Text);
  CHECK(contains(Text,
                 "s = amp_fmaf(v[i], amp_sqrtf(amp_addnnf(v[i], 0.1f)), s);"));
  CHECK(contains(Text, "t = amp_f64_to_f32(amp_mul(wide[1], wide[0]));"));
  CHECK(!contains(Text, "(float)"));
  checkSameNumbers(Files, Patched, 1e-5);
}

TEST_CASE("selection keeps every bit of random programs") {
  std::mt19937 Random(GENERATE(1, 2));
  auto Pick = [&](std::initializer_list<const char *> Among) {
    return std::string(Among.begin()[Random() % Among.size()]);
  };
  std::function<std::string(int)> Value = [&](int Depth) {
    if (!Depth)
      return Pick({"x", "y", "w", "r", "p[0]", "q[n]", "a[1]", "*q", "x", "y"});
    std::string Form = Pick(
        {"{0} + {1}", "{0} - {1}", "({0}) * ({1})", "({0}) / ({1})",
         "({0}) * ({0})", "({0}) * -2", "({0}) / 4.0", "0.3f - ({0})",
         "({0}) * n", "sqrt({0})", "(float)({0})", "-({0})", "MEAN({0}, {1})",
         "({0} < {1} ? {1} : k)", "({0} + {1}) * ({0} - ({1}))"});
    return fmt::format(fmt::runtime(Form), Value(Depth - 1),
                       Value(Random() % Depth));
  };
  auto Place = [&] {
    return Pick({"r", "s", "d", "x", "p[0]", "p[1]", "p[n]", "q[0]", "a[1]"});
  };
  std::vector<Case> Cases(60, {"", "?"});
  for (Case &Each : Cases) {
    std::string A = Value(Random() % 2), B = "(" + Value(Random() % 2) + ")";
    for (const std::string &Right :
         {Value(3), A + " + " + B, Value(1), A + " - " + B})
      if (Random() % 4)
        Each.Written += Place() + Pick({" = ", " = ", " = ", " += ", " *= "}) +
                        Right + ";\n  ";
    Each.Written += "s -= x;";
  }
  check(Cases, 0, "#define MEAN(u, v) (((u) + (v)) / 2)");
}

TEST_CASE("selection is verified on a target, also where no bit may change") {
  Folder Tree(SourceTexts{{"a.c", R"(#include <stdio.h>
float v[500];
int main(void) {
  float s = 0;
  for (int i = 0; i < 500; i++) v[i] = i / 7.0f;
  for (int i = 0; i < 500; i++) s += v[i] * v[499 - i];
  printf("%.9g\n", s);
}
)"}});
  Ran Done =
      runIn(Tree, "amp-rewrite tune --build 'gcc -O2 a.c' --run ./a.out "
                  "--tolerance 0 --target rv32imac --inline-budget 0 --apply");
  REQUIRE(Done.Status == 0);
  CHECK(contains(Done.Said, "x fewer instructions on rv32imac"));
  CHECK(contains(Tree.read("a.c"),
                 "s = amp_addnnf_call(s, amp_mulf_call(v[i], v[499 - i]));"));
  CHECK(contains(runIn(Tree, "amp-rewrite tune --build make --run ./a.out "
                             "--tolerance 0 --inline-budget -1")
                     .Said,
                 "'-1' is not a whole number of bytes"));
}
