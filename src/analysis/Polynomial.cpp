#include "amp/analysis/Polynomial.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <numbers>

namespace amp {
namespace {

// With this many points on each ripple of the error, its peak lies within 0.1%
// of the highest of them.
constexpr unsigned PointsPerRipple = 40;
constexpr double Margin = 1.002;
constexpr unsigned MaxExchanges = 30;

Precise magnitude(const Precise &X) { return Precise::of(mpfr_abs, X); }

Precise power(const Precise &X, unsigned Exponent) {
  return Exponent ? X * power(X, Exponent - 1) : 1;
}

Precise horner(const std::vector<Precise> &Coefficients, const Precise &X) {
  Precise Sum;
  for (const Precise &Each : llvm::reverse(Coefficients))
    Sum = Sum * X + Each;
  return Sum;
}

/// With x^Lowest divided out and x^Step as the variable, every problem is a
/// weighted fit by all powers, for which the exchange converges.
struct Point {
  Precise Variable, Value, Weight;

  double errorOf(const std::vector<Precise> &Coefficients) const {
    return (Weight * (Value - horner(Coefficients, Variable))).toDouble();
  }
};

/// Chebyshev's points, which are dense where the ripples are.
std::vector<Point> gridFor(const Approximation &Wanted, unsigned Terms) {
  double Low = Wanted.Low, High = Wanted.High;
  if (Wanted.Terms.Step == 2)
    std::tie(Low, High) =
        std::pair(std::max({Low, -High, 0.0}), std::max(-Low, High));
  unsigned Last = PointsPerRipple * (Terms + Wanted.Terms.Lowest + 1);
  std::vector<Point> Grid;
  for (unsigned I = 0; I <= Last; ++I) {
    double At =
        std::lerp(Low, High, (1 - cos(std::numbers::pi * I / Last)) / 2);
    // Weights have limits at 0, and at a zero of the target, but no values.
    double Nudge = std::ldexp(I == Last ? Low - High : High - Low, -40);
    Precise X = std::abs(At) < std::abs(Nudge) ? Nudge : At;
    Precise Value = Wanted.Target(X);
    if (Value == 0)
      Value = Wanted.Target(X = X + Nudge);
    Precise Factor = power(X, Wanted.Terms.Lowest);
    Precise Scale = Wanted.Kind == ErrorKind::Absolute ? 1
                    : Wanted.Scale                     ? Wanted.Scale(X)
                                                       : Value;
    Grid.push_back({power(X, Wanted.Terms.Step), Value / Factor,
                    magnitude(Factor / Scale)});
  }
  return Grid;
}

/// The coefficients whose error has one size and alternating signs at the
/// reference, by Gaussian elimination. That size is the last unknown.
std::vector<Precise> levelOn(const std::vector<Point> &Grid,
                             const std::vector<unsigned> &Reference) {
  size_t Size = Reference.size();
  std::vector<std::vector<Precise>> Rows(Size);
  for (size_t I = 0; I < Size; ++I) {
    const Point &At = Grid[Reference[I]];
    for (Precise Term = 1; Rows[I].size() + 1 < Size; Term = Term * At.Variable)
      Rows[I].push_back(Term);
    Rows[I].push_back((I % 2 ? 1 : -1) / At.Weight);
    Rows[I].push_back(At.Value);
  }
  for (size_t K = 0; K < Size; ++K) {
    for (size_t I = K + 1; I < Size; ++I)
      if (magnitude(Rows[I][K]) > magnitude(Rows[K][K]))
        std::swap(Rows[I], Rows[K]);
    for (size_t I = 0; I < Size; ++I) {
      Precise Ratio = Rows[I][K] / Rows[K][K];
      for (size_t J = K; I != K && J <= Size; ++J)
        Rows[I][J] = Rows[I][J] - Ratio * Rows[K][J];
    }
  }
  std::vector<Precise> Coefficients;
  for (size_t K = 0; K + 1 < Size; ++K)
    Coefficients.push_back(Rows[K][Size] / Rows[K][K]);
  return Coefficients;
}

/// The highest peaks of alternating sign; fewer if there are not that many.
std::vector<unsigned> peaksOf(const std::vector<double> &Errors, size_t Count) {
  auto IsLower = [&](unsigned A, unsigned B) {
    return std::abs(Errors[A]) < std::abs(Errors[B]);
  };
  std::vector<unsigned> Peaks;
  for (unsigned I = 0; I < Errors.size(); ++I)
    if (Peaks.empty() || (Errors[I] < 0) != (Errors[Peaks.back()] < 0))
      Peaks.push_back(I);
    else
      Peaks.back() = std::max(Peaks.back(), I, IsLower);
  while (Peaks.size() > Count) {
    auto Lowest = std::ranges::min_element(Peaks, IsLower);
    bool IsInner = Lowest != Peaks.begin() && Lowest + 1 != Peaks.end();
    if (IsInner && Peaks.size() > Count + 1) {
      // Its neighbours have one sign, so the lower of them goes with it.
      Lowest -= IsLower(Lowest[-1], Lowest[1]);
      Peaks.erase(Lowest, Lowest + 2);
    } else {
      Peaks.erase(IsLower(Peaks.front(), Peaks.back()) ? Peaks.begin()
                                                       : Peaks.end() - 1);
    }
  }
  return Peaks;
}

std::vector<double> errorsOn(const std::vector<Point> &Grid,
                             const std::vector<Precise> &Coefficients) {
  std::vector<double> Errors;
  for (const Point &At : Grid)
    Errors.push_back(At.errorOf(Coefficients));
  return Errors;
}

double boundOf(const std::vector<double> &Errors) {
  double Largest = 0;
  for (double Each : Errors)
    Largest = std::isnan(Each) ? INFINITY : std::max(Largest, std::abs(Each));
  return Margin * Largest;
}

} // namespace

Precise Polynomial::operator()(const Precise &X) const {
  return power(X, Terms.Lowest) * horner(Coefficients, power(X, Terms.Step));
}

Polynomial fitDegree(const Approximation &Wanted, unsigned Degree) {
  auto [Lowest, Step] = Wanted.Terms;
  unsigned Terms = (std::max(Degree, Lowest) - Lowest) / Step + 1;
  std::vector<Point> Grid = gridFor(Wanted, Terms);
  // Off centre: on a symmetric reference, an error of the wrong parity is 0.
  std::vector<unsigned> Reference;
  for (unsigned I = 0; I <= Terms; ++I)
    Reference.push_back((I + 0.6) * (Grid.size() - 1) / (Terms + 1));

  Polynomial Best{Wanted.Terms, std::vector<Precise>(Terms), INFINITY};
  for (unsigned Round = 0; Round < MaxExchanges; ++Round) {
    std::vector<Precise> Coefficients = levelOn(Grid, Reference);
    std::vector<double> Errors = errorsOn(Grid, Coefficients);
    double Bound = boundOf(Errors);
    if (Bound < Best.Error)
      Best = {Wanted.Terms, std::move(Coefficients), Bound};
    // No polynomial does better than the level at the reference.
    double Level = std::abs(Errors[Reference.front()]);
    Reference = peaksOf(Errors, Terms + 1);
    if (Bound <= Margin * Margin * Level || Reference.size() <= Terms)
      break;
  }
  return Best;
}

std::optional<Polynomial> fitWithin(const Approximation &Wanted, double Bound,
                                    unsigned MaxDegree) {
  for (unsigned Degree = Wanted.Terms.Lowest; Degree <= MaxDegree;
       Degree += Wanted.Terms.Step)
    if (Polynomial Found = fitDegree(Wanted, Degree); Found.Error <= Bound)
      return Found;
  return std::nullopt;
}

double errorOf(const Approximation &Wanted, const Polynomial &Given) {
  // Rounding shifts the ripples, so the grid is finer than a fit's.
  return boundOf(errorsOn(gridFor(Wanted, 2 * Given.Coefficients.size()),
                          Given.Coefficients));
}

} // namespace amp
