// Lays the feedback loop open: what it makes of each q, and which q it picks.
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp::fixed {

struct SweptQ {
  Choices Chosen;
  unsigned Casts = 0;
  double AbsoluteBound = 0, RelativeBound = 0;
  /// `slower`, `same` or `faster`, by the estimator and by its cost table.
  std::string ByTrees, ByTable;
  std::vector<double> Features;
};

struct Swept {
  /// From q = 0 up; none if nothing can go to fixed point.
  std::vector<SweptQ> Points;
  std::optional<int> ForSpeed, ForError;
};

/// Of all that `--use fixed` can convert, taken together.
Swept sweep(const Evidence &Known);

} // namespace amp::fixed
