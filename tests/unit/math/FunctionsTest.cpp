// Compiles the generated functions as a user would, and judges them by MPFR.
#include "amp/strategy/math/Functions.h"
#include "Tool.h"
#include "amp/emit/Shipped.h"
#include "amp/model/Program.h"
#include "amp/support/Precise.h"

#include <bit>
#include <cmath>
#include <dlfcn.h>
#include <random>

namespace amp::test {
namespace {

using namespace math;

struct Oracle {
  const char *Fit;
  /// In C, with `F` for libm's suffix.
  const char *OfLibm;
  Precise (*Exact)(Precise, Precise);
  /// Good to a few units of double's last place.
  double (*Quick)(double, double);
};

#define UNARY(Name, Range)                                                     \
  {#Name Range, "F(" #Name ")(x)",                                             \
   [](Precise X, Precise) { return Precise::of(mpfr_##Name, X); },             \
   [](double X, double) { return Name(X); }}
#define BINARY(Name, Range)                                                    \
  {#Name Range, "F(" #Name ")(x, y)",                                          \
   [](Precise X, Precise Y) { return Precise::of(mpfr_##Name, X, Y); },        \
   [](double X, double Y) { return Name(X, Y); }}
#define POWER(Exponent)                                                        \
  {"power:" #Exponent, "F(pow)(x, (real)" #Exponent ")",                       \
   [](Precise X, Precise) {                                                    \
     return Precise::of(mpfr_pow, X, Precise(Exponent));                       \
   },                                                                          \
   [](double X, double) { return pow(X, Exponent); }}

/// Each form of each function.
const Oracle Oracles[] = {
    UNARY(exp, ":-0.5:1"),
    UNARY(exp, ":-8:8"),
    UNARY(exp, ""),
    UNARY(exp, ":-5000:0"),
    UNARY(exp2, ""),
    UNARY(exp10, ":-20:20"),
    UNARY(log, ""),
    UNARY(log2, ""),
    UNARY(log10, ""),
    UNARY(sin, ":-0.8:0.8"),
    UNARY(sin, ":-7:7"),
    UNARY(sin, ":-9000:9000"),
    UNARY(cos, ":0:1"),
    UNARY(cos, ":-7:7"),
    UNARY(cos, ""),
    UNARY(tanh, ":-1:1"),
    UNARY(tanh, ""),
    UNARY(erf, ":-1:1"),
    UNARY(erf, ""),
    UNARY(erfc, ":-9:4"),
    UNARY(cosh, ":-30:30"),
    UNARY(atan, ""),
    UNARY(asin, ":-1:1"),
    UNARY(acos, ":-1:1"),
    UNARY(sqrt, ""),
    {"rsqrt", "1 / F(sqrt)(x)",
     [](Precise X, Precise) { return Precise::of(mpfr_rec_sqrt, X); },
     [](double X, double) { return 1 / sqrt(X); }},
    POWER(2.5),
    POWER(-1.5),
    POWER(-3.0),
    BINARY(pow, ":0.01:100:-3:3"),
    BINARY(pow, ""),
    BINARY(atan2, "")};

bool takesTwo(const Oracle &Of) { return contains(Of.OfLibm, "x, y"); }

constexpr const char *Wrappers = R"(
void lanes{0}(const real *, const real *, real *, int *) __asm__("lanes{0}");
void lanes{0}(const real *xs, const real *ys, real *results, int *missed) {{
  for (int i = 0; i < {4}; i += AMP_LANES)
    AMP_EACH_LANE(i) {{
      amp_misses out = {{0, 0}};
      const real x = xs[i], y = ys[i];
      (void)y;
      results[i] = {1}_lane({2}, &out);
      missed[i] = amp_missed(out);
    }}
}}
real one{0}(real x, real y, int of_libm) __asm__("one{0}");
real one{0}(real x, real y, int of_libm) {{
  (void)y;
  return of_libm ? {3} : {1}({2});
}}
)";

constexpr const char *QuickValues = R"(
void quick{0}(const float *xs, const float *ys, double *restrict values) {{
  for (int i = 0; i < {2}; i++) {{
    double x = xs[i], y = ys[i];
    values[i] = {1};
  }}
}}
)";

/// Gives the largest error in a batch of consecutive floats, each with some
/// second argument, against doubles. Results of kind 1 and 2 are at most 1;
/// those of kind 2 have an absolute bound, and of kind -1 may flush to 0.
constexpr const char *Sieve = R"(
#include <float.h>
#include <math.h>
typedef union { float value; unsigned bits; } word;
float sift(unsigned first, int follows_x, int kind,
           void (*lanes)(float *, float *, float *, int *),
           void (*quick)(float *, float *, double *),
           float *restrict x, float *restrict y, unsigned long *judged) {
  float got[BATCH], tame_x[BATCH], tame_y[BATCH];
  double wanted[BATCH];
  int missed[BATCH], misses = 0;
  for (int i = 0; i < BATCH; i++) {
    x[i] = (word){.bits = first + i}.value;
    y[i] = (int)((first + i) * 2654435761u) * 0x1p-31f * (follows_x ? 4 * x[i] : 3);
  }
  lanes(x, y, got, missed);
  for (int i = 0; i < BATCH; i++) {
    float a = x[i], b = y[i];
    misses += missed[i];
    tame_x[i] = missed[i] ? 1 : kind < 0 && a < -200 ? -200 : a;
    tame_y[i] = missed[i] ? 1 : b;
  }
  *judged += BATCH - misses;
  if (misses == BATCH)
    return 0;
  quick(tame_x, tame_y, wanted);
  unsigned worst = 0;
  for (int i = 0; i < BATCH; i++) {
    double size = kind == 2 ? 1 : fabs(wanted[i]);
    float error = fabs(got[i] - wanted[i]) / (size > FLT_MIN ? size : FLT_MIN);
    int flushed = (kind < 0) & (got[i] == 0) & ((float)wanted[i] < 4 * FLT_MIN);
    int exceeds = (kind > 0) & (fabsf(got[i]) > 1);
    unsigned bits = (word){fabsf(error) + exceeds}.bits & ((missed[i] | flushed) - 1);
    worst = bits > worst ? bits : worst;
  }
  return (word){.bits = worst}.value;
}
)";

/// All the functions, in one format, at one bound, from one compiler.
template <typename Real> class Compiled {
public:
  static constexpr size_t Batch = 2048;
  using Limits = std::numeric_limits<Real>;
  using Word = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;

  Compiled(double Bound, const std::string &Compiler) {
    Format Own = sizeof(Real) == 4 ? Format::Float : Format::Double;
    MathLibrary Library;
    std::string Code =
        fmt::format("#include \"amp_math.h\"\n#define F(name) "
                    "__builtin_##name{}\ntypedef {} real;\n",
                    sizeof(Real) == 4 ? "##f" : "", keywordOf(Own));
    for (const Oracle &Each : Oracles) {
      FunctionRequest &Request =
          Requests.emplace_back(must(parseFunction(Each.Fit)));
      Request.Real = Own;
      Request.Bound = Bound;
      Fitted.push_back(Library.add(Request));
      Code += fmt::format(Wrappers, Fitted.size() - 1, Fitted.back().Name,
                          takesTwo(Each) ? "x, y" : "x", Each.OfLibm, Batch);
    }
    Folder Tree(
        {{"all.c", Code},
         {"amp_math.h",
          headerText(HeaderName,
                     onlyWhatIsUsed(Library.text(), identifiersIn(Code)))}});
    // Linked apart, so that -ffast-math cannot change this process's modes.
    REQUIRE(runIn(Tree,
                  Compiler +
                      " -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror "
                      "-fPIC -c all.c && gcc -shared all.o -lm -o all.so")
                .Status == 0);
    Handle = dlopen((Tree.path() / "all.so").c_str(), RTLD_NOW);
    REQUIRE(Handle);
  }
  Compiled(const Compiled &) = delete;
  ~Compiled() { dlclose(Handle); }

  Real one(size_t Which, Real X, Real Y, bool OfLibm) const {
    return symbol<Real(Real, Real, int)>("one", Which)(X, Y, OfLibm);
  }

  /// Judges the results that did not miss, and gives the misses.
  std::vector<int> check(size_t Which, const std::vector<Real> &X,
                         const std::vector<Real> &Y) {
    std::vector<Real> Results(Batch);
    std::vector<int> Missed(Batch);
    symbol<void(const Real *, const Real *, Real *, int *)>("lanes", Which)(
        X.data(), Y.data(), Results.data(), Missed.data());
    const Oracle &Of = Oracles[Which];
    const FittedFunction &Stated = Fitted[Which];
    bool IsBounded = Stated.IsAbsolute || Requests[Which].Name == "tanh" ||
                     Requests[Which].Name == "erf";
    bool Flushes = contains(Stated.Domain, "0 below");
    double &Largest = Worst[Which];
    for (size_t I = 0; I < Batch; ++I) {
      if (Missed[I])
        continue;
      double Quick = Of.Quick(X[I], Y[I]), Got = Results[I];
      // Subnormals have fewer digits.
      double Scale = Stated.IsAbsolute
                         ? 1
                         : std::max<double>(std::abs(Quick), Limits::min());
      if (Flushes && Got == 0 && Quick < 4 * Limits::min())
        continue;
      double Error = std::abs(Got - Quick) / Scale;
      if (!(Error < Stated.Bound - 1e-15) || AsksMpfr)
        Error = std::abs(((Of.Exact(X[I], Y[I]) - Got) / Scale).toDouble());
      if (!(Error <= Stated.Bound) || (IsBounded && std::abs(Got) > 1 + Slack))
        FAIL(fmt::format("{} of {:a}, {:a} gives {}, off by {}, not {}", Of.Fit,
                         X[I], Y[I], Got, Error, Stated.Bound));
      Largest = std::max(Largest, Error);
    }
    return Missed;
  }

  std::vector<FunctionRequest> Requests;
  std::vector<FittedFunction> Fitted;
  std::map<size_t, double> Worst;
  /// By how much a result that is at most 1 may exceed it.
  double Slack = 0;
  /// Also where libm's doubles would decide.
  bool AsksMpfr = false;

  template <typename Signature>
  Signature *symbol(const char *Stem, size_t Which) const {
    return reinterpret_cast<Signature *>(
        dlsym(Handle, (Stem + std::to_string(Which)).c_str()));
  }

private:
  void *Handle;
};

template <typename Real> bool isSame(Real A, Real B) {
  return std::isnan(A) ? std::isnan(B)
                       : A == B && std::signbit(A) == std::signbit(B);
}

template <typename Real>
void checkSamples(double Bound, const std::string &Compiler) {
  using Limits = std::numeric_limits<Real>;
  CAPTURE(Bound, Compiler, sizeof(Real));
  Compiled<Real> All(Bound, Compiler);
  bool IsFast = contains(Compiler, "fast-math");
  All.Slack = IsFast ? 4 * Limits::epsilon() : 0;
  std::mt19937_64 Random(8);
  std::vector<Real> X(All.Batch), Y(All.Batch);
  for (size_t Which = 0; Which < All.Requests.size(); ++Which) {
    const FunctionRequest &Request = All.Requests[Which];
    CAPTURE(Request.str());
    double Floor = (Request.str() == "pow"   ? 1200
                    : Request.Name == "erfc" ? 400
                                             : 40) *
                   Limits::epsilon();
    CHECK(All.Fitted[Which].Bound <=
          std::max({Bound, Floor, Request.Name == "erfc" ? 2e-10 : 0}));
    // The requested range, in which nothing misses.
    std::vector<double> Range = Request.Range;
    if (Range.size() < 2)
      Range = {0.01, 30};
    if (Range.size() < 4)
      Range.insert(Range.end(), {-9, 9});
    for (size_t I = 0; I < All.Batch; ++I) {
      X[I] = I < 2 ? Range[I]
                   : std::uniform_real_distribution(Range[0], Range[1])(Random);
      Y[I] = I < 2 ? Range[I + 2]
                   : std::uniform_real_distribution(Range[2], Range[3])(Random);
    }
    All.AsksMpfr = true;
    CHECK(llvm::count(All.check(Which, X, Y), 1) == 0);
    All.AsksMpfr = false;

    // Any bits, and numbers of everyday sizes.
    for (size_t I = 0; I < All.Batch; ++I)
      for (Real *Each : {&X[I], &Y[I]})
        *Each =
            I % 4
                ? std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(Random),
                             int(Random() % 32) - 16)
                : std::bit_cast<Real>(typename Compiled<Real>::Word(Random()));
    std::vector<int> Missed = All.check(Which, X, Y);
    if (IsFast)
      continue;
    auto AgreesWithLibm = [&](Real A, Real B) {
      if (!isSame(All.one(Which, A, B, false), All.one(Which, A, B, true)))
        FAIL(fmt::format("of {:a}, {:a} it differs from libm", A, B));
    };
    for (size_t I = 0; I < All.Batch; ++I)
      if (Missed[I])
        AgreesWithLibm(X[I], Y[I]);
    const Real Specials[] = {0, -Real(0), Limits::infinity(),
                             -Limits::infinity(), Limits::quiet_NaN()};
    for (Real Special : Specials) {
      for (Real Other : Specials)
        AgreesWithLibm(Special, Other);
      for (Real Other : {-2, 1, 3}) {
        AgreesWithLibm(Special, Other);
        if (takesTwo(Oracles[Which]))
          AgreesWithLibm(Other, Special);
      }
    }
    if (Request.Name.starts_with("log"))
      AgreesWithLibm(1, 0);
  }
}

} // namespace

TEST_CASE("math: bounds hold in float, and specials are libm's") {
  checkSamples<float>(1e-5, "gcc -std=c99 -O2");
  checkSamples<float>(1e-9, "gcc -O3 -march=native -ffast-math");
  checkSamples<float>(1e-2, "clang-19 -x c++ -std=c++11 -O2 -march=native");
}

TEST_CASE("math: bounds hold in double, and specials are libm's") {
  checkSamples<double>(1e-5, "gcc -O3 -march=native");
  checkSamples<double>(1e-13, "clang-19 -O2 -ffast-math");
}

TEST_CASE("long: math bounds hold for every float", "[.long]") {
  Compiled<float> All(1e-5, "gcc -O3 -march=native");
  // Under -ffast-math, gcc takes the doubles from glibc's vector library.
  std::string Quick =
      "#include <math.h>\n#define F(name) name\ntypedef double real;\n";
  for (auto [Which, Of] : llvm::enumerate(Oracles))
    Quick += fmt::format(QuickValues, Which, Of.OfLibm, All.Batch);
  Folder Tree({{"quick.c", Quick}, {"sieve.c", Sieve}});
  REQUIRE(runIn(Tree,
                fmt::format(
                    "C='gcc -O3 -march=native -fPIC -D_GNU_SOURCE -DBATCH={}' "
                    "&& $C -ffast-math -c quick.c && $C -fno-trapping-math "
                    "-shared sieve.c quick.o -lm -o sieve.so",
                    All.Batch))
              .Status == 0);
  void *Library = dlopen((Tree.path() / "sieve.so").c_str(), RTLD_NOW);
  REQUIRE(Library);
  auto *Sift =
      reinterpret_cast<float (*)(uint32_t, int, int, void *, void *, float *,
                                 float *, uint64_t *)>(dlsym(Library, "sift"));

  std::vector<float> X(All.Batch), Y(All.Batch);
  for (auto [Which, Of] : llvm::enumerate(Oracles)) {
    const FittedFunction &Stated = All.Fitted[Which];
    const std::string &Name = All.Requests[Which].Name;
    void *Lanes = All.symbol<void>("lanes", Which),
         *Values = dlsym(Library, fmt::format("quick{}", Which).c_str());
    int Kind = Stated.IsAbsolute                    ? 2
               : Name == "tanh" || Name == "erf"    ? 1
               : contains(Stated.Domain, "0 below") ? -1
                                                    : 0;
    uint64_t Judged = 0;
    auto SiftFrom = [&](uint32_t First) {
      return Sift(First, Name == "atan2", Kind, Lanes, Values, X.data(),
                  Y.data(), &Judged);
    };
    std::pair<float, uint32_t> Worst;
    for (uint64_t First = 0; First >> 32 == 0; First += All.Batch)
      if (float Error = SiftFrom(First); Error < 0.9999 * Stated.Bound)
        Worst = std::max(Worst, {Error, First});
      else
        All.check(Which, X, Y);
    uint64_t Count = Judged;
    // MPFR confirms the batch that the doubles found worst.
    SiftFrom(Worst.second);
    All.AsksMpfr = true;
    All.check(Which, X, Y);
    All.AsksMpfr = false;
    CHECK(All.Worst[Which] >= 0.999 * Worst.first);
    fmt::print("{:18} {:10} arguments, stated {:.2g}, found {:.3g}\n", Of.Fit,
               Count, Stated.Bound, All.Worst[Which]);
    std::fflush(stdout);
    CHECK(Count > 0);
  }
}

TEST_CASE("math: generate prints a header that a program can use") {
  Folder Tree(SourceTexts{{"main.c", R"(#include "amp_math.h"
    #include <math.h>
    int main(void) {
      float sine, cosine;
      amp_sincosf_1(2, &sine, &cosine);
      if (fabs(sine - sin(2)) > 1e-4 || fabs(cosine - cos(2)) > 1e-4)
        return 1;
      amp_sincosf_1(1e9f, &sine, &cosine);
      return sine != sinf(1e9f) || fabs(amp_expf_1(3) / exp(3) - 1) > 1e-4;
    })"}});
  CHECK(
      runIn(
          Tree,
          "amp-rewrite generate math --type float --tolerance 1e-4 --fit "
          "sincos:-4:4 --fit exp:-8:8 >amp_math.h && gcc main.c -lm && ./a.out")
          .Status == 0);
  CHECK(!contains(Tree.read("amp_math.h"), "amp_bits_double"));
}

TEST_CASE("math: generate names what is wrong") {
  auto [Arguments, Cause] = GENERATE(table<const char *, const char *>(
      {{"1e-5 --fit gamma", "'gamma' is unknown"},
       {"1e-5 --fit exp:1", "a least and a greatest"},
       {"1e-5 --fit exp:2:1", "ends before it starts"},
       {"1e-5 --fit exp::1", "not a finite number"},
       {"1e-5 --fit pow:0:1:2:3", "a base above 0"},
       {"1e-5 --fit power:0.3", "needs an exponent"},
       {"1e-5 --fit exp --type half", "'half' is unknown"},
       {"0.5 --fit exp", "at most 0.01"},
       {"1e-9 --fit log --type float", "cannot be held to 1e-09 in float"}}));
  Ran Done =
      runIn(Folder(),
            std::string("amp-rewrite generate math --tolerance ") + Arguments);
  CHECK(Done.Status == 2);
  CHECK(contains(Done.Said, Cause));
}

} // namespace amp::test
