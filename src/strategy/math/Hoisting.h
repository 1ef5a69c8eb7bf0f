// Parts of a loop's body, as text that can stand before the loop.
#pragma once

#include "Body.h"

namespace amp::math {

/// The name for the counter's last value.
constexpr std::string_view LastCount = "amp_last";
/// The names that a loop over a range is given for the range and its counter.
constexpr std::string_view RangeName = "amp_all", RangeCounter = "amp_at";

/// The text of an expression of the body, so that it can stand before the loop.
/// It has the given texts in place of counters.
Expected<std::string>
hoisted(const Code &C, const Body &Loop, Id<Expr> Node,
        const std::map<Id<Decl>, std::string> &Counts = {});

/// Whether it can be evaluated even where the loop would not.
bool isHarmless(const Code &C, const Body &Loop, Id<Expr> Node);

} // namespace amp::math
