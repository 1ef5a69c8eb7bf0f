// What a parse has to learn from the compiler that the build uses.
#pragma once

#include "amp/trial/Compilation.h"

namespace amp {

/// How compilers name themselves. The C library's headers break if Clang
/// claims to be gcc, so only the project's files see the user's values.
constexpr const char *IdentityMacros[] = {
    "__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__",
    "__llvm__",  "__GNUC__",        "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",
    "__GNUG__",  "_OPENMP",         "__has_builtin"};
constexpr const char *UsersPrefix = "__amp_users";
/// With a name after it, what the user's compiler says of that builtin.
constexpr const char *AnswerPrefix = "__amp_has_";

/// Flags that bring the user's compiler into the parse: its identity, its
/// default standard, and its headers.
Expected<std::vector<std::string>> flagsFromCompiler(const Compilation &Unit);

/// For a cross compiler, its machine and its choice of types.
Expected<std::vector<std::string>> flagsForMachine(const Compilation &Unit);

bool hasBuiltin(const Compilation &Unit, llvm::StringRef Name);

} // namespace amp
