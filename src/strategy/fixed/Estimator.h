// Guesses whether fixed-point code is faster, from counts of operations. A
// guess only prunes: the trial decides.
#pragma once

#include "Chains.h"
#include "Lower.h"

#include <array>

namespace amp::fixed {

enum class Counted : uint8_t {
  // What the original does there, and the candidate does not.
  FloatAdd,
  FloatMultiply,
  FloatDivide,
  FloatCall,
  // What the candidate does instead.
  Simple,
  HighProduct,
  WideProduct,
  Divide,
  Call,
  Guard,
  Enter,
  Leave,
  // What both do.
  Access,
  OtherFloat,
};

/// How often the runs would do each.
struct Tally {
  std::array<double, size_t(Counted::OtherFloat) + 1> Counts = {};
  Delay Waits;
  /// Shifts between formats, as they stand in the text.
  unsigned Casts = 0;

  double &operator[](Counted Each) { return Counts[size_t(Each)]; }
};

Tally tallyOf(const Code &In, const Allocation &Made, const Lowered &All);

Counted floatKindOf(const Program &P, const Expr &Operation);

/// By a table, in instructions; or with an FPU, in cycles.
double costOf(Counted Each, const Target *Machine);
double costBefore(const Tally &Work, const Target *Machine);
double costAfter(const Tally &Work, const Target *Machine);

/// A speed-up below 0.8, up to 1.2, and from there on.
enum class Speed : uint8_t { Slower, Same, Faster };
Speed classOf(double SpeedUp);
const char *nameOf(Speed Class);

/// What the trees look at: the machine, the table's speed-up without and with
/// the waits, and counts by the float operation.
std::vector<double> featuresOf(const Tally &Work, const Target *Machine);

/// Evaluates boosted trees as XGBoost dumps them in text, one for each class
/// in turn.
Speed classify(llvm::StringRef Trees, llvm::ArrayRef<double> Features);

/// By the shipped trees, which tests/bench/fixed-estimator.sh trains.
Speed estimate(const Tally &Work, const Target *Machine);

} // namespace amp::fixed
