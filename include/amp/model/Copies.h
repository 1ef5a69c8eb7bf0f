// A helper that takes pointers ties all its callers' arrays to one type. So
// each call first gets a copy of its own, and once formats are chosen the
// copies that came out alike are merged again. Most often none is left.
#pragma once

#include "amp/model/Program.h"

namespace amp {

/// The first call of a helper keeps the original. A copy's nodes have the
/// original's spans, with the number of the copy in them.
Program withCopiedHelpers(Program P);

} // namespace amp
