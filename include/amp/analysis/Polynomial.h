// Minimax polynomials, by Remez's exchange. A fit takes milliseconds.
//
//   Approximation Sine{[](auto &X) { return Precise::of(mpfr_sin, X); },
//                      -0.79, 0.79, ErrorKind::Relative, OddPowers};
//   Polynomial Found = *fitWithin(Sine, 1e-8); // x, x^3, x^5, x^7
#pragma once

#include "amp/support/Precise.h"

#include <functional>
#include <optional>
#include <vector>

namespace amp {

using RealFunction = std::function<Precise(const Precise &)>;

enum class ErrorKind : uint8_t { Absolute, Relative };

/// The terms x^Lowest, x^(Lowest + Step), and so on.
struct Powers {
  unsigned Lowest = 0;
  /// 1, or 2 for a function that is odd or even.
  unsigned Step = 1;
};

constexpr Powers AllPowers{0, 1}, EvenPowers{0, 2}, OddPowers{1, 2};

struct Approximation {
  /// It is never asked for its value at 0, so `sin(x) / x` will do.
  RealFunction Target;
  double Low = 0, High = 1;
  ErrorKind Kind = ErrorKind::Absolute;
  Powers Terms = AllPowers;
  /// What a relative error is relative to, if not the target. To fix leading
  /// terms, fit `exp(x) - 1` from x^1 up, relative to `exp(x)`.
  RealFunction Scale;
};

struct Polynomial {
  Powers Terms;
  /// One for each term, from the lowest up.
  std::vector<Precise> Coefficients;
  /// The largest on the interval, in exact arithmetic. It is the largest on a
  /// fine grid, with a margin for what lies between the points.
  double Error = 0;

  unsigned degree() const {
    return Terms.Lowest + Terms.Step * (Coefficients.size() - 1);
  }
  Precise operator()(const Precise &X) const;
};

/// The best polynomial of at most that degree, with at least one term.
Polynomial fitDegree(const Approximation &Wanted, unsigned Degree);

/// The best polynomial of the lowest degree that meets the bound, if any does.
std::optional<Polynomial> fitWithin(const Approximation &Wanted, double Bound,
                                    unsigned MaxDegree = 24);

/// The `Error` of a polynomial whose coefficients have been rounded.
double errorOf(const Approximation &Wanted, const Polynomial &Given);

} // namespace amp
