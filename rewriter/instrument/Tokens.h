// The project's part of a unit as one list of tokens, with macros expanded and
// project headers in place. Any expression is a range of it, whichever macros
// gave it, and the whole prints as a source for the user's own compiler.
//
// Preprocessing with one compiler for another fails in the system's headers, so
// those stay as #include lines, with the project's #defines before them.
#pragma once

#include "parse/SourceMap.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

namespace clang {
class Preprocessor;
} // namespace clang

namespace amp {

/// Both ends are included.
struct TokenRange {
  unsigned First = 0, Last = 0;
  auto operator<=>(const TokenRange &) const = default;
};

struct FlatToken {
  enum Kinds : uint8_t {
    Plain,
    Directive,
    /// A use of a macro that only the user's compiler can expand rightly.
    Unexpanded,
  };
  Kinds Kind = Plain;
  std::string Text;
  /// The `#line` that has to come before it, if any.
  std::string Marker;
};

struct TokenList {
  std::vector<FlatToken> Tokens;
  llvm::DenseMap<clang::SourceLocation, unsigned> Positions;
  /// The digest of each project file in it.
  std::map<std::string, std::string> Sources;
  /// Why the list does not stand for the unit, if it does not.
  std::string Defect;

  std::optional<TokenRange> rangeOf(clang::SourceRange Range) const;
};

/// Fills the list while the preprocessor runs. `NameOf` gives the name by which
/// the user's compiler knows a file.
void recordTokens(clang::Preprocessor &Source, SourceMap &Map, bool ForGcc,
                  std::function<std::string(llvm::StringRef)> NameOf,
                  TokenList &List);

/// Replacements of ranges. A later one must cover or avoid each earlier one.
class TokenEdits {
public:
  explicit TokenEdits(const TokenList &List) : List(List) {}

  std::string text(TokenRange Range) const;
  void replace(TokenRange Range, std::string Text);
  void wrap(TokenRange Range, std::string_view Before, std::string_view After);
  /// Gives the text, and undoes the edits in the range.
  std::string take(TokenRange Range);

private:
  void erase(TokenRange Range);

  struct Edit {
    unsigned Last;
    std::string Text;
  };
  const TokenList &List;
  std::map<unsigned, Edit> Edits;
};

/// A string literal that both languages read as these bytes.
std::string stringLiteral(std::string_view Bytes);

} // namespace amp
