#include "Series.h"
#include "amp/model/Program.h"

#include <fmt/format.h>

#include <cmath>

namespace amp::math {
namespace {

constexpr unsigned MostTerms = 26;

/// The terms from this one up go through Horner's rule in pairs. That halves
/// the chain of steps that wait for each other, which limits a long series.
size_t firstPairedTermOf(const Polynomial &Given) {
  size_t Count = Given.Coefficients.size();
  return Count < 7 ? Count : 2 - Count % 2;
}

struct Evaluated {
  double Value = 0;
  /// In round-offs.
  double Rounding = 0;
};

/// `A * B + C`, where B has been rounded so many times.
Evaluated step(Evaluated A, double B, unsigned Roundings, Evaluated C) {
  double Product = A.Value * B, Sum = Product + C.Value;
  return {Sum, A.Rounding * std::abs(B) + (Roundings + 1) * std::abs(Product) +
                   C.Rounding + std::abs(Sum)};
}

/// As `codeOf` does it, with a running bound on the error.
Evaluated evaluate(const Polynomial &Given, double X) {
  auto [Lowest, Step] = Given.Terms;
  double Variable = std::pow(X, Step);
  auto Term = [&](size_t I) {
    return Evaluated{Given.Coefficients[I].toDouble()};
  };
  size_t Next = Given.Coefficients.size() - 1;
  Evaluated Sum = Term(Next);
  for (bool IsFirst = true; Next > 0; IsFirst = false)
    if (!IsFirst && Next > firstPairedTermOf(Given)) {
      Next -= 2;
      Sum = step(Sum, Variable * Variable, 2 * Step - 1,
                 step(Term(Next + 1), Variable, Step - 1, Term(Next)));
    } else {
      Sum = step(Sum, Variable, Step - 1, Term(--Next));
    }
  if (Lowest)
    Sum = {Sum.Value * X, (Sum.Rounding + std::abs(Sum.Value)) * std::abs(X)};
  return Sum;
}

/// The ends, and points between them that miss 0.
std::vector<double> samplesOf(const Approximation &Fit, unsigned Count) {
  std::vector<double> Samples;
  for (unsigned I = 0; I <= Count; ++I)
    Samples.push_back(
        std::lerp(Fit.Low, Fit.High, (I + 1e-6) / (Count + 1e-6)));
  return Samples;
}

double roundingErrorOf(const Approximation &Fit, const Polynomial &Given,
                       Format Real) {
  double Largest = 0;
  for (double X : samplesOf(Fit, 64)) {
    double Scale = Fit.Kind == ErrorKind::Absolute
                       ? 1
                       : (Fit.Scale ? Fit.Scale : Fit.Target)(X).toDouble();
    Largest = std::max(Largest, evaluate(Given, X).Rounding / std::abs(Scale));
  }
  return 1.05 * Largest * roundOffOf(Real);
}

Polynomial fitTerms(const SeriesRequest &Wanted, unsigned Count) {
  const Approximation &Fit = Wanted.Fit;
  unsigned Degree = Fit.Terms.Lowest + Fit.Terms.Step * (Count - 1);
  if (!Wanted.StartsWithOne)
    return fitDegree(Fit, Degree);
  Approximation Rest = Fit;
  Rest.Target = [&](const Precise &X) {
    return Fit.Target(X) - (Fit.Terms.Lowest ? X : 1);
  };
  Rest.Scale = Fit.Target;
  Rest.Terms.Lowest += Fit.Terms.Step;
  Polynomial Found = fitDegree(Rest, Degree);
  Found.Terms = Fit.Terms;
  Found.Coefficients.insert(Found.Coefficients.begin(), 1);
  return Found;
}

/// Lowers the last coefficient, which counts most where the sine peaks.
void keepBelowOne(const Approximation &Fit, Polynomial &Given, Format Real) {
  double Excess = 0;
  for (double X : samplesOf(Fit, 4096)) {
    auto [Value, Rounding] = evaluate(Given, X);
    // The coefficients have yet to be rounded, too.
    Excess = std::max(Excess, (Value - 1 + 2 * Rounding * roundOffOf(Real)) /
                                  std::pow(X, Given.degree()));
  }
  Given.Coefficients.back() = Given.Coefficients.back() - Excess;
}

std::string codeOf(const std::string &Name, const Polynomial &Given,
                   Format Real) {
  const char *Type = keywordOf(Real);
  bool IsSquared = Given.Terms.Step == 2;
  std::string Code =
      fmt::format("AMP_MATH_INLINE {0} {1}({0} x) {{\n", Type, Name);
  if (IsSquared)
    Code += fmt::format("  const {} x2 = x * x;\n", Type);
  const char *Variable = IsSquared ? "x2" : "x";
  auto Term = [&](size_t I) {
    return literalOf(Real, Given.Coefficients[I].toDouble());
  };
  size_t Next = Given.Coefficients.size() - 1;
  if (Next > firstPairedTermOf(Given))
    Code += fmt::format("  const {0} square = {1} * {1};\n", Type, Variable);
  Code += fmt::format("  {} p = {};\n", Type, Term(Next));
  for (bool IsFirst = true; Next > 0; IsFirst = false)
    if (!IsFirst && Next > firstPairedTermOf(Given)) {
      Next -= 2;
      Code += fmt::format(
          "  p = amp_mad_{0}(p, square, amp_mad_{0}({1}, {2}, {3}));\n", Type,
          Term(Next + 1), Variable, Term(Next));
    } else {
      Code += fmt::format("  p = amp_mad_{}(p, {}, {});\n", Type, Variable,
                          Term(--Next));
    }
  return Code +
         (Given.Terms.Lowest ? "  return x * p;\n}\n" : "  return p;\n}\n");
}

} // namespace

double roundOffOf(Format Real) {
  return Real == Format::Float ? 0x1p-24 : 0x1p-53;
}

double roundedTo(Format Real, double Value) {
  return Real == Format::Float ? static_cast<float>(Value) : Value;
}

std::string literalOf(Format Real, double Value) {
  std::string Digits = Real == Format::Float
                           ? fmt::to_string(static_cast<float>(Value))
                           : fmt::to_string(Value);
  if (Digits.find_first_of(".e") == Digits.npos)
    Digits += ".0";
  return Real == Format::Float ? Digits + 'f' : Digits;
}

Series seriesFor(const std::string &Name, const SeriesRequest &Wanted,
                 Format Real, double Budget) {
  for (unsigned Count = 2;; ++Count) {
    Polynomial Found = fitTerms(Wanted, Count);
    double Rounding = roundingErrorOf(Wanted.Fit, Found, Real);
    bool IsLast = Found.Error < Rounding / 16 || Count == MostTerms;
    if (Found.Error + Rounding > Budget && !IsLast)
      continue;
    if (Wanted.StaysBelowOne)
      keepBelowOne(Wanted.Fit, Found, Real);
    for (Precise &Each : Found.Coefficients)
      Each = roundedTo(Real, Each.toDouble());
    double Error = errorOf(Wanted.Fit, Found) + Rounding;
    if (Error <= Budget || IsLast)
      return {codeOf(Name, Found, Real), Error};
  }
}

} // namespace amp::math
