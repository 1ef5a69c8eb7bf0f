// Finds, within a run of simple statements, a sum and a difference of the same
// operands, or a sine and a cosine of one angle.
#pragma once

#include "Covers.h"

namespace amp::operators {

/// One call gives both values, before the statement of the first.
struct Pair {
  Use Does;
  llvm::SmallVector<Argument, 2> Arguments;
  /// In the order of the call's results.
  std::array<Id<Expr>, 2> Nodes;
  std::array<Cover, 2> Plain;
  /// Which of the two comes first in the source.
  size_t Earlier = 0;
  /// Those that hold the two nodes.
  std::array<Id<Stmt>, 2> Statements;
  /// If both statements only store the values, the call stores there itself.
  std::optional<std::array<Span, 2>> Places;
};

std::vector<Pair> findPairs(const Sites &Code, Covers &Best);

} // namespace amp::operators
