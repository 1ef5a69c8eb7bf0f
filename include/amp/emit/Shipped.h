// The C that patches add to users' trees. It lives in `shipped/` as real
// headers, which the build embeds.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>
#include <string>

namespace amp {

/// By their names under `shipped/`, such as `matmul/pack.h`.
const std::map<std::string_view, std::string_view> &shippedFiles();

using Placeholders = std::map<std::string, std::string>;

/// A shipped file with its placeholders filled in, also within longer names;
/// the longest wins. Its `#include "..."` and `#pragma once` lines are dropped:
/// they let an editor or a compiler read it alone.
std::string shippedText(std::string_view Name, const Placeholders &Values = {});

using Identifiers = std::set<std::string, std::less<>>;

/// Outside comments and literals.
Identifiers identifiersIn(llvm::StringRef Code);

/// Drops the paragraphs of a library that the given names do not need. A
/// paragraph ends at an empty line outside braces and `#if`. It provides the
/// `amp_` and `AMP_` names that no paragraph before it mentions, and always
/// stays if there are none.
std::string onlyWhatIsUsed(llvm::StringRef Library, Identifiers Used);

/// A whole header, with its banner and guard. The code is shielded from those
/// of the user's macros that have one of its names.
std::string headerText(llvm::StringRef FileName, llvm::StringRef Code,
                       const std::set<std::string> &Macros = {});

/// Whether `headerText` made it.
bool isGenerated(llvm::StringRef Text);

} // namespace amp
