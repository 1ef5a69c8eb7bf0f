// Chooses between float and double, for storage and for operations.
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp::precision {

constexpr std::string_view Name = "precision";

Offers propose(const Evidence &Known, Direction Wanted);
Expected<Program> apply(const Program &P, const Choices &Chosen);

} // namespace amp::precision
