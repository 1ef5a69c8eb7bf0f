#pragma once

#include "amp/support/Files.h"

namespace amp {

/// Creates the folder for results, which then ignores itself in git. A folder
/// that exists may hold the user's sources, and is left as it is.
Error prepareOutputFolder(const Path &Folder);

/// Whether `prepareOutputFolder` made it, now or earlier.
bool isOwnOutputFolder(const Path &Folder);

} // namespace amp
