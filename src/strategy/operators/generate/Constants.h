// The numbers that sine and cosine need in a format.
#pragma once

#include "amp/emit/Shipped.h"
#include "amp/strategy/operators/Library.h"

namespace amp::operators {

/// For `shipped/operators/sincos.h`. Each is a list of the format's words.
Placeholders sincosConstants(const Binary &Format);

} // namespace amp::operators
