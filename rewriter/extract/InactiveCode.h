// Finds the text that `#if` hides from every unit. It may be compiled in
// another configuration, so what it names must stay usable by it.
#pragma once

#include "extract/Extract.h"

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

/// Adds, as inactive code, the user's files that include the project's headers
/// but that the build did not compile.
Error addUnbuiltFiles(Program &P, const Path &Root, Patchable IsUsers);

} // namespace amp
