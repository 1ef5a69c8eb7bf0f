#pragma once

#include "amp/support/Files.h"

namespace amp {

/// Creates the folder for results, which then ignores itself in git. A folder
/// that exists may hold the user's sources, and is left as it is.
Error prepareOutputFolder(const Path &Folder);

Path cacheIn(const Path &Folder);

using ResultsLock = std::unique_ptr<FILE, int (*)(FILE *)>;

/// Keeps results from mixing. Waits until no other command is writing its own,
/// and removes the old patch, since the new one is written last.
[[nodiscard]] ResultsLock beginResults(const Path &Folder);

/// Whether `prepareOutputFolder` made it, now or earlier.
bool isOwnOutputFolder(const Path &Folder);

} // namespace amp
