// Errors are counted in round-offs, U, for code with or without fused
// multiply-adds. A division counts as three, since -ffast-math estimates it.
#include "Forms.h"
#include "Series.h"
#include "amp/model/Program.h"

#include <cfloat>
#include <cmath>
#include <numbers>

namespace amp::math {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

/// A reduced argument can overshoot, as the quotient is rounded.
constexpr double Overshoot = 1.002;

template <typename Function> RealFunction exactly(Function Compute) {
  return [=](const Precise &X) { return Precise::of(Compute, X); };
}

double largestIn(Format Real) {
  return Real == Format::Float ? FLT_MAX : DBL_MAX;
}

/// Subtracts whole steps from an argument, in one part or two.
struct Stepping {
  double High = 0, Low = 0;
  /// The absolute error of the rest is `Fixed + Growth * |x|`.
  double Fixed = 0, Growth = 0;

  double errorAt(double Size) const { return Fixed + Growth * Size; }
};

class Fitter {
public:
  explicit Fitter(const FunctionRequest &Wanted)
      : Wanted(Wanted), Real(Wanted.Real),
        Allowed(Wanted.Bound / (1 + Wanted.Bound)), U(roundOffOf(Real)),
        IsFloat(Real == Format::Float), MostBinades(IsFloat ? 125 : 1021) {}

  Form run();

private:
  /// The largest magnitude of an argument.
  double sizeOf(unsigned Argument = 0) const {
    return Wanted.Range.empty() ? INFINITY
                                : std::max(-Wanted.Range[2 * Argument],
                                           Wanted.Range[2 * Argument + 1]);
  }
  /// What is left for the series. Where nothing is, more terms buy little.
  double budgetAfter(double Spent) const {
    return Allowed > Spent ? Allowed - Spent : Spent / 2;
  }
  double addSeries(const SeriesRequest &Fit, double Budget,
                   const std::string &Name = "NAME_series");
  void addFile(std::string_view File,
               std::map<std::string, double> Numbers = {}, int Exponent = 0);
  Stepping steppingBy(const Precise &Step, double Size, double Share) const;

  void fitDirectly(const SeriesRequest &Fit);
  void fitPeriods(std::string_view File, SeriesRequest Fit, const Precise &Step,
                  double MostSteps, double Slope);
  void fitExp(const RealFunction &Target, const Precise &Step);
  void fitWave(const SeriesRequest &Fit);
  double addLogSeries(const RealFunction &Target, double Budget);
  void fitLog(const RealFunction &Target);
  double addExp2(double Budget);
  void fitPow();
  double addRise(double Budget);
  void fitTanh();
  void fitErf();
  void fitErfc();
  void fitAtan2();
  void fitPower(double Exponent);

  const FunctionRequest &Wanted;
  const Format Real;
  /// For the sum of the errors, which also multiply each other.
  const double Allowed;
  const double U;
  const bool IsFloat;
  /// Results within this many binades of 1 are normal, with one to spare.
  const int MostBinades;
  Form Made;
};

double Fitter::addSeries(const SeriesRequest &Fit, double Budget,
                         const std::string &Name) {
  Series Found = seriesFor(Name, Fit, Real, Budget);
  Made.Code += Found.Code + '\n';
  return Found.Error;
}

void Fitter::addFile(std::string_view File,
                     std::map<std::string, double> Numbers, int Exponent) {
  Placeholders Values = {{"EXPONENT", std::to_string(Exponent)}};
  for (auto &[Name, Number] : Numbers)
    Values[Name] = literalOf(Real, Number);
  Made.Code += filledIn(File, Real, std::move(Values));
}

Stepping Fitter::steppingBy(const Precise &Step, double Size,
                            double Share) const {
  if (Step == 1)
    return {1};
  double Whole = roundedTo(Real, Step.toDouble());
  double Growth = U + std::abs((Step - Whole).toDouble()) / Whole;
  if (Stepping Single{Whole, 0, (Growth + U) * Whole / 2, Growth};
      Single.errorAt(Size) <= Share)
    return Single;
  // The high part is short, so that its multiples are exact.
  int Shift = (IsFloat ? 11 : 26) - std::ilogb(Whole);
  double High = std::ldexp(std::floor(std::ldexp(Whole, Shift)), -Shift);
  double Low = roundedTo(Real, (Step - High).toDouble());
  return {High, Low, U * (Whole + Low), 3 * U * Low / Whole};
}

void Fitter::fitDirectly(const SeriesRequest &Fit) {
  SeriesRequest Near = Fit;
  // Rounded up, so that the ends of the range are in it.
  Near.Fit.High = std::ceil(std::max(sizeOf(), 1e-3) * 1024) / 1024;
  Near.Fit.Low = -Near.Fit.High;
  Made.Bound = addSeries(Near, Allowed);
  addFile("direct.h", {{"LIMIT", Near.Fit.High}});
  Made.Domain = fmt::format("|x| <= {}", Near.Fit.High);
}

/// `Slope` turns an error of the reduced argument into one of the result.
void Fitter::fitPeriods(std::string_view File, SeriesRequest Fit,
                        const Precise &Step, double MostSteps, double Slope) {
  double Widest = std::floor(MostSteps * Step.toDouble());
  double Limit = std::min(std::ceil(sizeOf()), Widest);
  Stepping By = steppingBy(Step, Limit, Allowed / Slope / 3);
  Fit.Fit.High = Overshoot * Step.toDouble() / 2;
  Fit.Fit.Low = Fit.Fit.Terms.Step == 2 ? 0 : -Fit.Fit.High;
  double Error = addSeries(Fit, budgetAfter(Slope * By.errorAt(Limit)));
  auto ErrorAt = [&](double Size) { return Error + Slope * By.errorAt(Size); };
  // What is left of the bound buys a wider range.
  for (double Wider = Widest; Wider > Limit; Wider = std::floor(Wider / 2))
    if (ErrorAt(Wider) <= std::max(Allowed, ErrorAt(Limit)))
      Limit = Wider;
  Made.Bound = ErrorAt(Limit);
  addFile(File, {{"INVERSE", (1 / Step).toDouble()},
                 {"HIGH", By.High},
                 {"LOW", By.Low},
                 {"LIMIT", Limit}});
  Made.Domain = fmt::format(
      fmt::runtime(File == "exp_to_zero.h" ? "finite x <= {0}, but 0 below -{0}"
                                           : "|x| <= {0}"),
      Limit);
}

/// The result doubles with each step.
void Fitter::fitExp(const RealFunction &Target, const Precise &Step) {
  SeriesRequest Fit{{Target, 0, 0, ErrorKind::Relative}, true};
  double Slope = ln2 / Step.toDouble();
  if (Slope * sizeOf() <= 1)
    return fitDirectly(Fit);
  bool Underflows =
      !Wanted.Range.empty() &&
      Wanted.Range[0] < -std::floor(MostBinades * Step.toDouble());
  fitPeriods(Underflows ? "exp_to_zero.h" : "exp.h", Fit, Step, MostBinades,
             Slope);
}

void Fitter::fitWave(const SeriesRequest &Fit) {
  Made.IsAbsolute = true;
  if (sizeOf() <= 1)
    return fitDirectly({Fit.Fit, true});
  fitPeriods("wave.h", Fit, Precise::of(mpfr_const_pi),
             IsFloat ? 0x1p12 : 0x1p26, 1);
}

double Fitter::addLogSeries(const RealFunction &Target, double Budget) {
  return addSeries({{[&](const Precise &X) { return Target(1 + X); },
                     -0.2929,
                     0.41422,
                     ErrorKind::Relative,
                     {1, 1}}},
                   Budget);
}

void Fitter::fitLog(const RealFunction &Target) {
  // The exponent's part can be twice the result.
  double Sum = (Target(2) == 1 ? 1 : 5) * U;
  Made.Bound = Sum + addLogSeries(Target, budgetAfter(Sum));
  addFile("log.h", {{"HIGH", Target(2).toDouble()}});
  Made.Domain = "positive normal x";
}

double Fitter::addExp2(double Budget) {
  return addSeries(
      {{exactly(mpfr_exp2), -Overshoot / 2, Overshoot / 2, ErrorKind::Relative},
       true},
      Budget, "NAME_exp2_series");
}

void Fitter::fitPow() {
  double Limit = 16, Reach = MostBinades;
  if (!Wanted.Range.empty()) {
    Limit = std::ceil(std::max(sizeOf(1), 1.0));
    double Binades =
        std::max(-std::log2(Wanted.Range[0]), std::log2(Wanted.Range[1]));
    Reach = std::min(Reach, std::floor(Binades * sizeOf(1) * Overshoot) + 1);
  }
  // The series' part of log2(x) is at most 1/2.
  double Product = ln2 * 2 * U * Reach, Gain = ln2 * std::min(Reach, Limit / 2);
  double OfExp = addExp2(budgetAfter(Product) / 2);
  double OfLog =
      addLogSeries(exactly(mpfr_log2), budgetAfter(Product + OfExp) / Gain);
  Made.Bound = Product + OfExp + Gain * OfLog;
  addFile("pow.h", {{"LIMIT", Limit}, {"REACH", Reach}});
  Made.Domain = fmt::format("positive normal x, |y| <= {}, |y log2(x)| <= {}",
                            Limit, Reach);
}

double Fitter::addRise(double Budget) {
  double Error = addSeries(
      {{[](const Precise &X) { return Precise::of(mpfr_exp2, X) - 1; },
        -Overshoot / 2,
        Overshoot / 2,
        ErrorKind::Relative,
        {1, 1}}},
      Budget, "NAME_exp2_series");
  addFile("rise.h");
  return Error;
}

void Fitter::fitTanh() {
  if (sizeOf() <= 1)
    return fitDirectly(
        {{exactly(mpfr_tanh), 0, 0, ErrorKind::Relative, OddPowers}, true});
  // The quotient enlarges the series' error most where 2^t is 2^-1/2.
  constexpr double Gain = 1.18;
  Made.Bound = 10 * U + Gain * addRise(budgetAfter(10 * U) / Gain);
  addFile("tanh.h", {{"LIMIT", 20}, {"INVERSE", 2 / ln2}});
  Made.Domain = "finite x";
}

void Fitter::fitErf() {
  if (sizeOf() <= 1)
    return fitDirectly(
        {{exactly(mpfr_erf), 0, 0, ErrorKind::Relative, OddPowers}});
  double OfExp = 3 * U + addRise(budgetAfter(3 * U) / 3);
  double Budget = budgetAfter(OfExp);
  // From here on, erf rounds to 1.
  double Limit = IsFloat ? 4 : 6;
  // Far out the logarithm hardly matters. Held within 0.1, its error still
  // acts almost linearly.
  constexpr double Gain = 1.05;
  Precise Loosest = 0.1 / std::max(Budget, 16 * U);
  auto Complement = [](const Precise &X) {
    return 1 - Precise::of(mpfr_erf, X);
  };
  Approximation Fit{
      [&](const Precise &X) { return Precise::of(mpfr_log2, Complement(X)); },
      0,
      Limit,
      ErrorKind::Relative,
      {1, 1},
      [&](const Precise &X) {
        return std::min((1 / Complement(X) - 1) / ln2, Loosest);
      }};
  Made.Bound = OfExp + Gain * addSeries({Fit}, Budget / Gain);
  addFile("erf.h", {{"LIMIT", Limit}});
  Made.Domain = "finite x";
}

void Fitter::fitErfc() {
  // Below the least limit, erfc rounds to 2. The series' round-off grows with
  // the square of the limit.
  double Least = IsFloat ? 4 : 6,
         Limit = Wanted.Range.empty()
                     ? Least
                     : std::clamp(std::ceil(Wanted.Range[1]), Least, Least + 2);
  double OfExp = 2 * U + addExp2(budgetAfter(2 * U) / 3);
  Approximation Fit{[](const Precise &X) {
                      return Precise::of(mpfr_log2, Precise::of(mpfr_erfc, X));
                    },
                    0,
                    Limit,
                    ErrorKind::Absolute,
                    {1, 1}};
  Made.Bound = OfExp + ln2 * addSeries({Fit}, budgetAfter(OfExp) / ln2);
  addFile("erfc.h", {{"LIMIT", Limit}});
  Made.Domain = fmt::format("finite x <= {}", Limit);
}

void Fitter::fitAtan2() {
  Made.Bound = 6 * U + addSeries({{exactly(mpfr_atan), 0, Overshoot,
                                   ErrorKind::Relative, OddPowers}},
                                 budgetAfter(6 * U));
  addFile("atan2.h", {{"HIGH", pi}, {"LIMIT", std::exp2(MostBinades)}});
  Made.Domain = fmt::format("a larger argument that is normal and at most 2^{}",
                            MostBinades);
}

void Fitter::fitPower(double Exponent) {
  int Binades = MostBinades / std::ceil(std::abs(Exponent));
  std::map<std::string, double> Ends = {{"LEAST", std::exp2(-Binades)},
                                        {"LIMIT", std::exp2(Binades)}};
  bool IsWhole = Exponent == std::floor(Exponent);
  Made.Domain =
      fmt::format("2^-{0} <= {1} <= 2^{0}{2}", Binades, IsWhole ? "|x|" : "x",
                  Exponent > 0 ? ", and 0" : "");
  if (IsWhole) {
    Made.Bound = (2 - Exponent) * U;
    return addFile("inverse_power.h", Ends, -Exponent);
  }
  int Factors = Exponent > 0 ? Exponent + 0.5 : -2 * Exponent;
  int Roots = Exponent > 0 ? 1 : Factors;
  constexpr double Middle = 51.0 / 64, Radius = Overshoot * 3 / 64;
  double Products = (2 * Roots + Factors) * U;
  Made.Bound =
      Products +
      Roots * addSeries({{[](const Precise &X) {
                            return Precise::of(mpfr_rec_sqrt, Middle + X);
                          },
                          -Radius, Radius, ErrorKind::Relative}},
                        budgetAfter(Products) / Roots);
  addFile("rsqrt.h", {{"HIGH", Middle}});
  addFile(Exponent > 0 ? "root.h" : "inverse_root.h", Ends, Factors);
}

Form Fitter::run() {
  const std::string &Name = Wanted.Name;
  if (Name == "exp")
    fitExp(exactly(mpfr_exp), Precise::of(mpfr_const_log2));
  else if (Name == "exp2")
    fitExp(exactly(mpfr_exp2), 1);
  else if (Name == "exp10")
    fitExp(exactly(mpfr_exp10), exactly(mpfr_log10)(2));
  else if (Name.starts_with("log"))
    fitLog(Name == "log"    ? exactly(mpfr_log)
           : Name == "log2" ? exactly(mpfr_log2)
                            : exactly(mpfr_log10));
  else if (Name == "sin")
    fitWave({{exactly(mpfr_sin), 0, 0, ErrorKind::Absolute, OddPowers},
             true,
             true});
  else if (Name == "cos")
    fitWave({{exactly(mpfr_cos), 0, 0, ErrorKind::Absolute, EvenPowers}, true});
  else if (Name == "pow")
    fitPow();
  else if (Name == "tanh")
    fitTanh();
  else if (Name == "erf")
    fitErf();
  else if (Name == "erfc")
    fitErfc();
  else if (Name == "atan2")
    fitAtan2();
  else
    fitPower(Name == "sqrt" ? 0.5 : Name == "rsqrt" ? -0.5 : Wanted.Range[0]);

  Made.Bound *= 1 + Made.Bound;
  return Made;
}

} // namespace

Form formFor(const FunctionRequest &Wanted) { return Fitter(Wanted).run(); }

std::string filledIn(std::string_view File, Format Real, Placeholders Values) {
  bool IsFloat = Real == Format::Float;
  Values.insert({{"REAL", keywordOf(Real)},
                 {"WORD", IsFloat ? "__UINT32_TYPE__" : "__UINT64_TYPE__"},
                 {"TOP", IsFloat ? "31" : "63"},
                 {"MANTISSA", IsFloat ? "23" : "52"},
                 {"SUFFIX", IsFloat ? "f" : ""},
                 {"SHIFT", literalOf(Real, IsFloat ? 0x1.8p23 : 0x1.8p52)},
                 {"SMALLEST", literalOf(Real, IsFloat ? FLT_MIN : DBL_MIN)},
                 {"LARGEST", literalOf(Real, largestIn(Real))}});
  return shippedText(fmt::format("math/{}", File), Values);
}

} // namespace amp::math
