// Shadows do not follow a float through a library: `std::accumulate` sums it
// as a float, and `std::sort` forgets its error. A reference run of such a
// program would repeat the very errors that it is meant to show.
#pragma once

#include "amp/model/Program.h"
#include "amp/support/Files.h"

namespace amp {

/// The changes under which the program's shadow values are a true reference:
/// none, or all that can go to double. Fails if a library would still compute a
/// float from floats.
Expected<SourceTexts> changesForReference(const Program &P);

} // namespace amp
