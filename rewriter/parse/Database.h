// Finds how to parse a file that no build has been captured for.
#pragma once

#include "amp/trial/Compilation.h"

#include <memory>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace amp {

bool isUnitName(const Path &File);
bool isHeaderName(const Path &File);

class FlagFinder {
public:
  struct Given {
    /// `-p`: a compile_commands.json, or its folder.
    std::optional<Path> Database;
    /// Those after `--`, which take the place of any database.
    std::optional<std::vector<std::string>> Flags;
    std::vector<std::string> ExtraFlags;
  };

  explicit FlagFinder(Given Asked) : Asked(std::move(Asked)) {}

  /// The ways to parse the file, likeliest first. There are several where the
  /// language has to be guessed, or a header may not stand alone.
  Expected<std::vector<Compilation>> waysToParse(const Path &File);

private:
  using Database = std::shared_ptr<clang::tooling::CompilationDatabase>;

  /// Null if there is none.
  Expected<Database> databaseFor(const Path &File);
  Expected<std::vector<Compilation>> waysToParseAlone(const Path &File);

  Given Asked;
  std::map<Path, Database> Loaded;
};

} // namespace amp
