// Leaves no process and no scratch folder behind, however we end.
//
// A process that is killed cannot tidy up, so helper processes do it. They
// learn of our end by a pipe that closes. On a signal that we can catch, and at
// exit, we close the pipe ourselves and wait for them.
#pragma once

#include "amp/support/Files.h"

#include <sys/types.h>

namespace amp {

/// Runs `Job` in a process that no signal but SIGKILL reaches. It is given a
/// descriptor that becomes readable when we end. Scratch folders are not
/// removed before it returns.
Expected<pid_t> forkHelper(llvm::function_ref<void(int Lifeline)> Job);

/// Makes a new folder in `Parent`, to be removed when we end at the latest.
/// Its name is that of the last one for `Purpose`, unless that is still in use,
/// so that what holds a path into it can be cached.
Expected<Path> createScratchFolder(const Path &Parent,
                                   std::string_view Purpose);

void removeScratchFolder(const Path &Folder);

} // namespace amp
