// Turns libm calls, divisions and reductions into forms that vectorise, and
// mends those that lose digits. See docs/math.md.
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp::math {

constexpr std::string_view Name = "math";

Offers propose(const Evidence &Known, Direction Wanted);
Expected<Program> apply(const Program &P, const Choices &Chosen);

} // namespace amp::math
