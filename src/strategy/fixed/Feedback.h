// The feedback loop. Formats start as fine as their ranges allow. With the
// similarity parameter q, a format may give up to q fractional bits to merge
// with a neighbour's, and so spare the casts between them.
#pragma once

#include "Bounds.h"
#include "Estimator.h"

namespace amp::fixed {

constexpr int MostQ = 32;
/// No tolerance and no q leaves a product fewer.
constexpr int FewestBits = 8;
/// Error bounds are often far above the error. Where they prove nothing, the
/// trial judges this q, and then a more careful one.
constexpr int TrustedQ = 5, CarefulQ = 3;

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
    /// The bits that products have given up.
    int Dropped = 0;
    Tally Work;
  };

  const Point &pointAt(int Wanted);
  Point startFrom(const Formats &Stored, int Dropped);
  void setTo(const Formats &Stored, int Dropped);
  Lowered lowerWith(const Formats &Stored, int Dropped);
  std::vector<Formats> mergesOf(const Formats &Stored,
                                const Lowered &All) const;
  bool pays(const Tally &New, const Tally &Old, int Q) const;
  int distanceOf(const Formats &Stored) const;

  const Code &In;
  const Allocation Finest;
  Allocation Made;
  const std::set<Id<Expr>> Tops;
  const Target *Machine;
  std::deque<Point> Points;
  /// From the last point.
  std::vector<Formats> Merges;
  std::set<Formats> Tried;
  std::map<std::pair<Formats, int>, ErrorBound> Bounds;
};

} // namespace amp::fixed
