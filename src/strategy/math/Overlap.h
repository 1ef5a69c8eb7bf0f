// When the trips of a loop can run side by side, as far as memory goes.
#pragma once

#include "Hoisting.h"

namespace amp::math {

struct Guard {
  /// In C. The tests need the declarations, and must run in their order.
  std::vector<std::string> Declarations, Tests;
  /// Statements that must have run for each count before the tests.
  std::vector<std::string> Survey;
};

/// Whether a trip touches what a nearby one writes.
bool dependsOnNeighbours(const Body &Loop);

/// Conditions in C, for the start of a loop that makes at least two trips.
/// Where all hold, no trip touches what another writes, except that all may
/// write a place that never moves.
Expected<Guard> overlapTests(const Code &C, const Body &Loop);

} // namespace amp::math
