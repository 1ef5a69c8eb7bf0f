// Finds the text that `#if` hides from every unit. It may be compiled in
// another configuration, so what it names must stay usable by it.
#pragma once

#include "amp/model/Program.h"

#include <map>

namespace amp {

class InactiveCode {
public:
  /// Takes one reading of a file, and the parts of it that were skipped.
  void noteReading(Id<SourceFile> File, const std::vector<Span> &Skipped);

  std::vector<InactiveRegion> regionsOf(const Program &P) const;

private:
  std::map<Id<SourceFile>, std::vector<Span>> AlwaysSkipped;
};

} // namespace amp
