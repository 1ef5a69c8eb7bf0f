// Finds things by place or by name, without a pass over all of them.
#pragma once

#include "amp/model/Program.h"

namespace amp {

/// The values whose places start in the span, or are empty at its end.
template <typename T>
auto within(const std::multimap<Span, T> &ByPlace, const Span &Where) {
  return llvm::make_second_range(llvm::make_range(
      ByPlace.lower_bound({Where.File, Where.Begin}),
      ByPlace.upper_bound({Where.File, Where.End, Where.End, UINT32_MAX})));
}

Table<Function, std::vector<Id<Decl>>> declsByOwner(const Program &P);

/// What the names in an inactive region may mean.
struct Meanings {
  /// Fields, globals, and what belongs to a function around the region.
  std::set<Id<Decl>> Decls;
  std::set<Id<Function>> Functions;
  std::set<Id<Record>> Records;
  /// The functions whose definitions hold the region.
  std::set<Id<Function>> Around;
};

/// One for each of `P.Inactive`.
std::vector<Meanings> meaningsOfInactiveCode(const Program &P);

} // namespace amp
