#pragma once

#include "amp/emit/Printer.h"

namespace amp {

/// Adds each support header in the deepest folder that holds all its users, or
/// writes anew one that an earlier patch added, and includes it in the users.
std::vector<Edit> editsForHeaders(const Program &After);

} // namespace amp
