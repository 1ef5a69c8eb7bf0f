// Builds, judges and times fixed point for each value of its parameter q.
#pragma once

#include "amp/search/Tune.h"

namespace amp {

struct FixedSweep {
  /// One row for each q, separated by tabs. docs/fixed-feedback.md has the
  /// columns.
  std::string Table;
  std::string Summary;
  std::vector<Plan> Plans;
};

Expected<FixedSweep> sweepFixed(Workspace &Space, TuneRequest Request,
                                const Extractor &Extract, Progress &Display);

} // namespace amp
