// What a sweep of the threshold vectors found.
#pragma once

#include "amp/analysis/Faults.h"
#include "amp/report/Report.h"

namespace amp {

/// Vectors that give one patch: the paper's instruction-change equivalence.
struct SweptPatch {
  size_t Vectors = 0;
  size_t PrimeVectors = 0; ///< Of its result.
  size_t Edits = 0;
  /// The shares of the operations that are in double, from 0 to 1: of those in
  /// the source that ran, and of those executed.
  double SitesInDouble = 0;
  double ExecutedInDouble = 0;
  Thresholds Example;
};

/// Vectors whose programs print the same: the paper's result equivalence.
struct SweptResult {
  /// The time is that of its most common patch.
  Measurement Measured;
  std::vector<SweptPatch> Patches;
  std::vector<Thresholds> PrimeVectors;

  size_t vectors() const;
};

struct SweepReport {
  /// The original, and everything in the other format.
  std::vector<Measurement> Extremes;
  /// From the least accurate to the most.
  std::vector<SweptResult> Results;
  size_t ChangeSets = 0;
  /// Vectors whose patches were too rare to be built.
  size_t Unbuilt = 0;
  /// Apart from builds, parsing and runs.
  double AnalysisSeconds = 0;
};

std::string toText(const SweepReport &Found);
std::string toJson(const SweepReport &Found);

} // namespace amp
