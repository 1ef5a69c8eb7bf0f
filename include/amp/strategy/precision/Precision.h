// Chooses between float and double, for storage and for operations.
#pragma once

#include "amp/analysis/Faults.h"
#include "amp/strategy/Strategy.h"

namespace amp::precision {

constexpr std::string_view Name = "precision";

Offers propose(const Evidence &Known, Direction Wanted);
Expected<Program> apply(const Program &P, const Choices &Chosen);

/// The promotions that the paper's method makes for one threshold vector.
Choices chooseByThresholds(const Program &P, const Profile &Seen,
                           const Thresholds &Limits);

} // namespace amp::precision
