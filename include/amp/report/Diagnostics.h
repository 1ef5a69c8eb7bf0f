// The ways to show what `check` found. docs/check.md describes them.
#pragma once

#include "amp/check/Diagnostic.h"
#include "amp/support/Files.h"

namespace amp::check {

struct Listing {
  CheckedFiles Files;
  /// Why some files could not be checked.
  std::vector<std::string> Failures;
  /// Files under it are named from it.
  Path Base;
  bool AllowsUnsafe = false;

  std::string nameOf(const std::string &File) const {
    return pathWithin(Base, File).value_or(File);
  }
};

struct TextStyle {
  bool IsColoured = false;
  bool HasAbsolutePaths = false;
};

/// As a compiler prints warnings, with the line of source.
std::string toText(const Listing &All, TextStyle Style);
std::string toJson(const Listing &All);
std::string toSarif(const Listing &All, std::string_view ToolVersion);
/// For clang-apply-replacements.
std::string toYaml(const Listing &All);

} // namespace amp::check
