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

/// The folder in which each process of a run makes its own copy of that file.
Path copiesOf(const Path &File);

/// Merges what all processes and their threads have seen into the profile.
Error addCounts(Profile &Into, const Path &File, const Manifests &Units);

} // namespace amp
