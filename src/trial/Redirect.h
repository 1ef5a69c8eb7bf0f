// A copy alone is no isolation: paths in commands, Makefiles and configured
// build folders lead back to the user's tree, and past the shims.
#pragma once

#include "Layout.h"

#include <set>

namespace amp {

/// Whether a program's name is one of gcc's or clang's.
bool isCompilerName(std::string_view Name);

class Redirector {
public:
  /// `Alias` is another absolute name of the user's tree.
  explicit Redirector(ScratchLayout Where, Path Alias = {});

  /// Points the absolute paths that lead into the user's tree at the copy, and
  /// those of compilers at their shims.
  std::string redirect(std::string_view Text);

  /// The compilers for whose shims some text now asks.
  const std::set<Path> &compilers() const { return Compilers; }

private:
  struct Edit {
    size_t Length;
    std::string Text;
  };
  std::optional<Edit> editAt(std::string_view Text, const std::string &Base);
  std::optional<Edit> followLinks(std::string_view Word,
                                  const std::string &Base);

  ScratchLayout Where;
  Path Alias;
  /// A name of the root that can stand in any text without quotes.
  std::string PlainRoot;
  std::set<Path> Compilers;
  /// Empty for what does not exist.
  std::map<std::string, Path> Resolved;
};

} // namespace amp
