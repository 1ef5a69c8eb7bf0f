#pragma once

#include "amp/trial/Shim.h"

namespace amp {

/// The `Instrumenter` of the profiler's builds. `Settings` are encoded
/// `InstrumentSettings`. A unit that cannot be instrumented is left as it is,
/// and its manifest says why.
Expected<std::optional<Replacement>>
instrumentUnit(const Compilation &Unit, const Path &Root,
               const std::string &Settings);

} // namespace amp
