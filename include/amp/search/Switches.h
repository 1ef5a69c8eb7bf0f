// Turns a candidate into the settings of the build with rounding switches.
#pragma once

#include "amp/model/Program.h"
#include "amp/profile/Profiler.h"

namespace amp {

/// Has each site round that is in float. A site counts if any of its
/// instances or copies is.
Switches switchesFor(const Program &Retyped);

} // namespace amp
