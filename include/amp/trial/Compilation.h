#pragma once

#include "amp/support/Files.h"

#include <vector>

namespace amp {

/// One source file as the user's build compiled it. Paths are absolute.
struct Compilation {
  Path Compiler; ///< The real one, not our shim.
  Path Directory;
  Path Source;
  /// Without the inputs, and without what names outputs or only links.
  std::vector<std::string> Flags;
  bool IsCxx = false;
  /// Its external symbols are the interface of a shared library.
  bool InSharedLibrary = false;
  /// As the command line has it, and so as `__FILE__` gives it.
  std::string SourceAsTyped;
};

} // namespace amp
