#pragma once

#include "amp/report/SweepReport.h"
#include "amp/search/Tune.h"

namespace amp {

/// Tries every threshold vector of the grid, building each distinct patch once,
/// and measures each distinct result against the reference run.
Expected<std::pair<SweepReport, Profile>>
sweep(Workspace &Space, const std::vector<std::string> &Runs,
      const std::vector<std::string> &Ignored, const Extractor &Extract,
      Progress &Display);

} // namespace amp
