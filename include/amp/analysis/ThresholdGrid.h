// Six levels for each of the seven thresholds, and what can be said of the 6^7
// vectors without visiting each one's sites.
#pragma once

#include "amp/analysis/Faults.h"

#include <llvm/ADT/ArrayRef.h>

namespace amp {

/// A vector is a number of seven digits in base 6, t1 first. In each digit, a
/// lower level promotes at least as much.
constexpr uint32_t GridSize = 6 * 6 * 6 * 6 * 6 * 6 * 6;

Thresholds thresholdsAt(uint32_t Vector);

/// The distinct ways in which the grid's vectors sort the sites into bins.
struct Binnings {
  std::vector<std::vector<Bin>> Distinct;
  std::vector<uint32_t> OfVector;
};

Binnings binningsOf(llvm::ArrayRef<const SiteProfile *> Sites);

/// The most classes that `primeVectorsOf` tells apart.
constexpr unsigned MostClasses = 64;

/// For each class, its vectors that have no other of the class at or below them
/// in every threshold. A vector whose class is `Classes` or more has none.
std::vector<std::vector<uint32_t>>
primeVectorsOf(llvm::ArrayRef<uint32_t> ClassOfVector, unsigned Classes);

} // namespace amp
