// Turns a candidate into the settings of the build with rounding switches.
#pragma once

#include "amp/model/Program.h"
#include "amp/profile/Profiler.h"

namespace amp {

/// Has each site round that has gone from double to float. A site counts if
/// any of its instances or copies has.
Switches switchesFor(const Program &Original, const Program &Retyped);

} // namespace amp
