#pragma once

#include "commands/OptionTable.h"

namespace amp {

inline constexpr std::string_view ConfigFileName = "amp-rewrite.toml";

/// The nearest configuration file in `Directory` or above it.
std::optional<Path> findConfigFile(const Path &Directory);

/// Checks the name and type of every key, whichever command it is for.
Expected<Settings> readConfigFile(const Path &File);

} // namespace amp
