// Where a run spends its time.
#pragma once

#include "amp/trial/Workspace.h"

namespace amp {

/// The compile argument that a sampled build needs. It changes no code.
constexpr std::string_view LineTablesArgument = "-g1";

/// The innermost function of the project, as its last name; or else the
/// library. Functions count also where they were inlined.
struct Whereabouts {
  std::string Function, Library;

  auto operator<=>(const Whereabouts &) const = default;
};

/// How many ticks of the processor's time fell where. A run that fails has
/// none.
Expected<std::map<Whereabouts, size_t>> sampleRun(Workspace &Space,
                                                  const Build &Which,
                                                  RunOptions Options,
                                                  bool OnlyWhileTimed);

} // namespace amp
