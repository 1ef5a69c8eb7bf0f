// Parses a unit with Clang as the user's own compiler would read it.
#pragma once

#include "amp/trial/Compilation.h"

#include <memory>

namespace clang {
class FrontendAction;
} // namespace clang

namespace amp {

/// Runs the action over the unit. Files under `Root` that are no system
/// headers are the project's; in them, `#if` sees the macros by which the
/// user's compiler names itself. Fails with Clang's first errors.
Error parseUnit(const Compilation &Unit, const Path &Root,
                std::unique_ptr<clang::FrontendAction> Action);

} // namespace amp
