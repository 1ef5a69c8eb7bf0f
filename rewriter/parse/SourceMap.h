// Turns Clang's locations into ours. Extraction and instrumentation both name
// sites here, which is how a profile finds its way back to the model.
#pragma once

#include "amp/model/Site.h"
#include "amp/support/Files.h"

#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

namespace amp {

/// One expression can be several sites: `x += y` loads, adds and converts.
enum class SiteRole : uint8_t { Operation, Conversion, Load };

class SourceMap {
public:
  SourceMap(const clang::SourceManager &Sources, Path Root)
      : Sources(Sources), Root(std::move(Root)) {}

  /// The path from the root, or empty for a file that is not the project's.
  const std::string &projectFile(clang::FileID File);
  /// Whether the token, or the macro use that gave it, is in a project file.
  bool inProject(clang::SourceLocation Token);

  /// Where the token, or the macro whose body gave it, is written.
  Location locationOf(clang::SourceLocation Token);

  /// Tells this token from all others, also from other expansions of the same
  /// macro, and is the same in every unit.
  uint64_t hashOf(clang::SourceLocation Token);

  /// Give the operator or call for an operation, the lvalue for a load, and
  /// the operand for a conversion. Parentheses and implicit nodes do not
  /// count, and a template's instances share the sites of its pattern.
  SiteId siteOf(const clang::Expr &Node, SiteRole Role);

private:
  const clang::SourceManager &Sources;
  Path Root;
  std::map<clang::FileID, std::string> ProjectFiles;
};

} // namespace amp
