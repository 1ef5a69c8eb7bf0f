// Static bounds on the error of fixed-point code, by affine arithmetic. They
// hold while it takes the branches that the original takes.
#pragma once

#include "Lower.h"

namespace amp::fixed {

/// Over all values that leave fixed point; infinite if there is no bound.
struct ErrorBound {
  double Absolute = 0;
  /// To the largest magnitude that the profile saw at the same place.
  double Relative = 0;
};

/// Against the original program, on runs whose values stay within the
/// magnitudes of the profile, and whose loops are no longer than its runs.
ErrorBound boundError(const Code &In, const Allocation &Made,
                      const Lowered &All);

/// Sets the guards that keep each region's results within its tolerance and
/// its decisions exact, for all inputs. Gives the regions that cannot be had.
std::map<Id<Function>, Pin> guardRegions(const Code &In, const Allocation &Made,
                                         Lowered &All);

} // namespace amp::fixed
