// What the user allows to change. It is the first pass, so a plan carries the
// user's limits with it.
#pragma once

#include "amp/model/Program.h"
#include "amp/strategy/Plan.h"

namespace amp::scope {

constexpr std::string_view Name = "scope";

/// From the globs of `--keep`, `--only` and `--unused`.
Choices choicesFor(llvm::ArrayRef<std::string> Kept,
                   llvm::ArrayRef<std::string> Only,
                   llvm::ArrayRef<std::string> Unused);

/// Fails for a glob to keep or restrict by that matches nothing.
Expected<Program> apply(const Program &P, const Choices &Chosen);

/// Pins what an `amp: keep` comment stands beside or above.
void keepMarkedCode(Program &P);

} // namespace amp::scope
