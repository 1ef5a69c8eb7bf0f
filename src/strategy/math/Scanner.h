// Follows one trip of a loop along all its paths.
#pragma once

#include "Body.h"

namespace amp::math {

/// Fills in a body that has only its loop, and its element if any.
Error scanTrip(const Code &C, Body &Into);

} // namespace amp::math
