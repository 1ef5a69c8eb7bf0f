// Parameters from the machine's alone, after Yotov and others, "An experimental
// comparison of empirical and model-based optimization".
#pragma once

#include "amp/strategy/matmul/kernel/Tuning.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace amp::matmul {

/// The hierarchy of models for a block's size, each closer to a real cache.
enum class CacheModel : uint8_t {
  WholeSet, ///< Three blocks fit, so that there are no conflicts either.
  Optimal,  ///< The cache knows the future, and holds single elements.
  Lines,    ///< It holds whole lines.
  Lru       ///< It drops what was used longest ago.
};

/// The elements that one level of the loops has in use.
struct Footprint {
  int64_t Resident; ///< The block that has to stay.
  int64_t Passing;  ///< The piece of the other operand that meets it.
  int64_t Result;   ///< The piece of c that the two make.
  /// Whether the passing piece is used again, so that two meet in the cache.
  bool Lingers = true;
};

/// The largest size whose footprint fits; at least 1. All count elements.
int largestBlock(CacheModel Kind, int64_t Capacity, int64_t Line,
                 llvm::function_ref<Footprint(int64_t)> Of);

/// Each `{Mu, Nu}` that the registers hold, the most promising first.
std::vector<std::pair<int, int>> registerTiles(const Machine &Given);

/// Sets the blocks to suit the tile.
Parameters withBlocks(Parameters Tile, const Machine &Given, RealType Real,
                      CacheModel Kind = CacheModel::Lru);

Parameters modelParameters(const Machine &Given, RealType Real);
Tuning modelFor(const Machine &Given);

} // namespace amp::matmul
