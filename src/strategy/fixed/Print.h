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

/// Prints an allocation's code. Whatever has no sound text first goes back to
/// float, with all that its expression touches; `Dropped` gets the reasons.
std::pair<Lowered, Printed> settle(const Code &In, Allocation &Made,
                                   std::map<Id<Group>, Pin> &Dropped);

} // namespace amp::fixed
