// Reads the JSON files that users keep, which may be anything by now.
#pragma once

#include "amp/support/Files.h"

#include <nlohmann/json.hpp>

namespace amp {

/// Fails past the limits of docs/limits.md. What is no JSON gives a value that
/// `is_discarded`.
Expected<nlohmann::json> readJson(const Path &File);

/// Fails unless the name, from the root of a tree, stays in that tree.
Error checkNameInTree(const std::string &Name);

} // namespace amp
