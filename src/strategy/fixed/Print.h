// Writes fixed-point code as C.
#pragma once

#include "Lower.h"

namespace amp::fixed {

struct Printed {
  /// Those of a region belong in its copy, which the pass makes.
  std::map<Id<Function>, std::vector<Rewrite>> Rewrites;
  /// For each region, the lines that take its parameters in.
  std::map<Id<Function>, std::vector<std::string>> Entries;
  /// The types of temporaries.
  std::set<QFormat> Types;
  /// The lines at which a guard can call the handler.
  std::set<Span> Guards;
};

/// What has no sound text is added to the faults.
Printed print(const Code &In, const Allocation &Made, Lowered &All);

} // namespace amp::fixed
