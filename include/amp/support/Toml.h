// Reads the TOML files that users write.
#pragma once

#include "amp/support/Files.h"

#include <toml++/toml.h>

namespace amp {

/// `File` is only named in failures.
Expected<toml::table> parseToml(std::string_view Text, const Path &File);

/// Also fails past the limits of docs/limits.md.
Expected<toml::table> readToml(const Path &File);

} // namespace amp
