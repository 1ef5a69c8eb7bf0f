// For each function: how its argument is reduced, what series follows, and what
// error all that comes to.
#pragma once

#include "amp/emit/Shipped.h"
#include "amp/strategy/math/Functions.h"

namespace amp::math {

struct Form {
  /// Of the series and of `NAME_lane`.
  std::string Code;
  double Bound = 0;
  std::string Domain;
  bool IsAbsolute = false;
};

Form formFor(const FunctionRequest &Wanted);

/// A file of shipped/math, for a format.
std::string filledIn(std::string_view File, Format Real,
                     Placeholders Values = {});

} // namespace amp::math
