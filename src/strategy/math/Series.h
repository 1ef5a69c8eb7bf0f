// A polynomial as float or double will compute it.
#pragma once

#include "amp/analysis/Polynomial.h"
#include "amp/model/Site.h"

namespace amp::math {

/// The largest relative error of one rounding.
double roundOffOf(Format Real);
double roundedTo(Format Real, double Value);
/// As C spells it.
std::string literalOf(Format Real, double Value);

struct SeriesRequest {
  Approximation Fit;
  /// The first coefficient is exactly 1, so that `exp(0)` is 1.
  bool StartsWithOne = false;
  /// No result exceeds 1, so that `asin(sin(x))` stays a number.
  bool StaysBelowOne = false;
};

struct Series {
  /// Of a C function of that name.
  std::string Code;
  /// That of the fit, the coefficients and each step's rounding, with or
  /// without fused multiply-adds.
  double Error = 0;
};

/// The shortest that is within the budget. If rounding alone exceeds that, the
/// shortest that a longer one would hardly improve on.
Series seriesFor(const std::string &Name, const SeriesRequest &Wanted,
                 Format Real, double Budget);

} // namespace amp::math
