// Clang and our own walkers recurse over the syntax tree, so its depth is
// limited. It is told from the tokens, before Clang has the tree to fall over.
#pragma once

#include <llvm/ADT/FunctionExtras.h>

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace amp {

/// Of parentheses, of brackets, and of braces. Clang keeps to this itself.
constexpr unsigned MaxBracketDepth = 1024;

/// Ends the parse with an error where the code nests too deeply. A preprocessor
/// has only one token watcher, so others have to be set through this.
void watchTokens(clang::Preprocessor &Source,
                 llvm::unique_function<void(const clang::Token &)> Watcher);

} // namespace amp
