// Where a result that is exact must stay so: `(int)log10(1000)` is 3, and
// `sqrt(25) <= 5` holds.
#pragma once

#include "Code.h"

namespace amp::math {

/// Whether its last digits can decide an integer or an equality; also by way of
/// variables, parameters and results, but not of sums in them. What is made
/// from whole numbers meets limits exactly, so for it all comparisons count.
bool decidesExactly(const Code &C, Id<Expr> Node,
                    bool SawWholeOperands = false);

} // namespace amp::math
