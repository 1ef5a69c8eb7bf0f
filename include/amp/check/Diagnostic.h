// What `check` says, as plain data.
#pragma once

#include "amp/model/Program.h"

namespace amp::check {

/// Of bytes in the file that its diagnostic is about.
struct Replacement {
  uint32_t Begin = 0, End = 0;
  std::string Text;

  auto operator<=>(const Replacement &) const = default;
};

struct Fix {
  /// In the order of their places; none if there is no fix.
  std::vector<Replacement> Parts;
  /// It keeps every bit of every result.
  bool IsSafe = false;

  bool isAllowed(bool AllowsUnsafe) const {
    return !Parts.empty() && (IsSafe || AllowsUnsafe);
  }
  bool operator==(const Fix &) const = default;
};

/// Its places name their files by real, absolute paths.
struct Diagnostic {
  Location Where;
  std::string Rule;
  std::string Text;
  std::vector<std::pair<Location, std::string>> Notes;
  Fix Mend;
};

struct CheckedFile {
  SourceFile Source;
  /// In the order of their places.
  std::vector<Diagnostic> Found;
};

/// By the real, absolute path.
using CheckedFiles = std::map<std::string, CheckedFile>;

/// The diagnostics whose fixes are allowed and overlap no earlier one.
std::vector<const Diagnostic *> fixesToMake(const CheckedFile &File,
                                            bool AllowsUnsafe);

std::string textAfterFixes(const CheckedFile &File,
                           llvm::ArrayRef<const Diagnostic *> Fixed);

/// Counted from 1, and without its end.
llvm::StringRef lineOf(const SourceFile &File, unsigned Line);

/// Whether a NOLINT comment covers the rule on that line.
bool isSuppressed(const SourceFile &File, unsigned Line, llvm::StringRef Rule);

} // namespace amp::check
