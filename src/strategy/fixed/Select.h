// Decides what goes to fixed point, and its finest formats: from the profile,
// from proved ranges, and from annotations.
#pragma once

#include "Estimator.h"

namespace amp::fixed {

/// What has to go to fixed point together. With fall-backs, it is a function.
struct Part {
  Allocation Made;
  std::string Label;
  Span Where;
  /// In float additions, as offers count it.
  double Work = 0;
};

struct Selection {
  std::vector<Part> Parts;
  std::vector<Refusal> Refused;
  /// The float operations of the timed code.
  double Operations = 0;
  Tally Floats;
};

/// Stored state is taken only if the strategy is named.
Selection select(const Code &In, const Evidence &Known);

/// The same part, with that many bits in each product, and in such words.
Allocation withBits(Allocation Made, int Significant, int Word = 32);

} // namespace amp::fixed
