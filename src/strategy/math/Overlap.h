// When the trips of a loop can run side by side, as far as memory goes.
#pragma once

#include "Body.h"

namespace amp::math {

/// The name that the tests use for the counter's last value.
constexpr std::string_view LastCount = "amp_last";
/// The names that a loop over a range is given for the range and its counter.
constexpr std::string_view RangeName = "amp_all", RangeCounter = "amp_at";

struct Guard {
  /// In C. The tests need the declarations, and must run in their order.
  std::vector<std::string> Declarations, Tests;
};

/// Whether a trip touches what a nearby one writes.
bool dependsOnNeighbours(const Body &Loop);

/// Conditions in C, for the start of a loop that makes at least two trips.
/// Where all hold, no trip touches what another writes, except that all may
/// write a place that never moves.
Expected<Guard> overlapTests(const Code &C, const Body &Loop);

/// The text of an expression of the body, so that it can stand before the loop.
/// It has the given texts in place of counters.
Expected<std::string>
hoisted(const Code &C, const Body &Loop, Id<Expr> Node,
        const std::map<Id<Decl>, std::string> &Counts = {});

/// Whether it can be evaluated even where the loop would not.
bool isHarmless(const Code &C, const Body &Loop, Id<Expr> Node);

} // namespace amp::math
