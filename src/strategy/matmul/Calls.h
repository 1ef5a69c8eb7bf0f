#pragma once

#include "amp/strategy/matmul/Nests.h"

namespace amp::matmul {

struct Manner {
  /// Keeps the loops' order of summation.
  bool InOrder = false;
  /// The text serves instances of several types.
  bool IsGeneric = false;
};

/// The edits that try the kernels first, and keep the loops for when the
/// matrices overlap or are empty.
Expected<std::vector<Rewrite>> rewritesFor(const Program &P,
                                           const EffectAnalysis &Effect,
                                           Nest &Found, Manner How);

} // namespace amp::matmul
