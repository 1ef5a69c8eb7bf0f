// Makes programs from seeds. grammar/README.md has the notation of the rules.
#pragma once

#include "amp/support/Files.h"

#include <set>

namespace amp::test {

/// For each symbol, the texts that it can become.
using Grammar = std::map<std::string, std::vector<std::string>>;

/// The rules of the folder's .txt files whose tags are all among those given.
Expected<Grammar> readGrammar(const Path &Folder,
                              const std::set<std::string> &Tags);

/// A program whose entry is `void NAME(void)`, and whose other names at file
/// scope start with `NAME_`.
std::string generate(const Grammar &Rules, unsigned Seed,
                     const std::string &Name);

} // namespace amp::test
