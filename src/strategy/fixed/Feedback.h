// The feedback loop. Formats start as fine as their ranges allow. With the
// similarity parameter q, a format may give up to q fractional bits to merge
// with a neighbour's, and so spare the casts between them.
#pragma once

#include "Bounds.h"
#include "Estimator.h"

namespace amp::fixed {

constexpr int MostQ = 32;

/// Algorithms 1 and 2 of the paper. Each gives q, or nothing if no q is both
/// faster and within the error.
std::optional<int> qForMostSpeed(llvm::function_ref<bool(int)> IsAccurate,
                                 llvm::function_ref<bool(int)> IsFaster);
std::optional<int> qForLeastError(llvm::function_ref<bool(int)> IsAccurate,
                                  llvm::function_ref<bool(int)> IsFaster);

class Feedback {
public:
  Feedback(const Code &In, Allocation Finest, const Target *Machine);

  Allocation allocationAt(int Q);
  const Tally &tallyAt(int Q) { return pointAt(Q).Work; }
  ErrorBound boundAt(int Q);

private:
  using Formats = std::map<Id<Group>, QFormat>;
  struct Point {
    Formats Stored;
    Tally Work;
  };

  const Point &pointAt(int Q);
  Lowered lowerWith(const Formats &Stored);
  std::vector<Formats> mergesOf(const Formats &Stored,
                                const Lowered &All) const;
  int distanceOf(const Formats &Stored) const;

  const Code &In;
  Allocation Made;
  const Formats Finest;
  const std::set<Id<Expr>> Tops;
  const Target *Machine;
  std::deque<Point> Points;
  /// From the last point.
  std::vector<Formats> Merges;
  std::set<Formats> Tried;
  std::map<Formats, ErrorBound> Bounds;
};

} // namespace amp::fixed
