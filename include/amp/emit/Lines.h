// Just enough of C's lexical structure to cut a file between its parts.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace amp {

/// A line, with all that comments and backslashes join to it.
struct LogicalLine {
  uint32_t Begin = 0, End = 0;
  /// Without comments, the contents of literals, and outer white space.
  std::string Code;
  /// What its literals hold, one after another.
  std::string Literals;
  /// `include` for an `#include`, and so on.
  std::string Directive;
  // What is open after it: brackets, and the lines of `#if` or `#else`.
  int Brackets = 0;
  std::vector<uint32_t> Branches;
};

std::vector<LogicalLine> logicalLinesOf(llvm::StringRef Text);

} // namespace amp
