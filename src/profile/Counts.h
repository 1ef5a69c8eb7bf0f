// Our side of the run file, whose layout is in profiler-rt/RunFile.h.
#pragma once

#include "amp/profile/Manifest.h"
#include "amp/profile/Profiler.h"

namespace amp {

struct RunSettings {
  bool Reference = false;
  bool ExactHistograms = false;
  unsigned Precision = 0;
  Switches Switched;
};

/// Makes a run file in which nothing has been counted.
Error startCounts(const Path &File, const RunSettings &Settings,
                  const Manifests &Units);

/// The sites that ran, once for each thread and unit that ran them.
Expected<std::vector<SiteProfile>> readCounts(const Path &File,
                                              const Manifests &Units);

} // namespace amp
