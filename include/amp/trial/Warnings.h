#pragma once

#include "amp/model/Site.h"

#include <string_view>
#include <vector>

namespace amp {

/// A warning of the user's compiler.
struct Warning {
  Location Where;
  std::string Text; ///< With the option that enables it, as in `[-Wshadow]`.

  std::string str() const { return Where.str() + ": warning: " + Text; }
  auto operator<=>(const Warning &) const = default;
};

/// Reads the diagnostics of gcc or clang. Files are as the compiler spelled
/// them.
std::vector<Warning> parseWarnings(std::string_view Diagnostics);

/// The warnings of `After` that are more than `Before` has of their kind in
/// their file. Lines may have moved, and the types that a text quotes changed.
std::vector<Warning> newWarnings(const std::vector<Warning> &Before,
                                 const std::vector<Warning> &After);

} // namespace amp
