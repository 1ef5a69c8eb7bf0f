// Work that has to be done even if this process is killed.
#pragma once

#include "amp/support/Error.h"

#include <sys/types.h>

namespace amp {

/// Runs `Job` in a child that only a SIGKILL of its own can stop.
Expected<pid_t> forkDetached(llvm::function_ref<void()> Job);

/// Whether the child ended with status 0.
bool waitForChild(pid_t Child);

/// Does both, and gives the job's failure. Signals wait until it is done.
Error runToTheEnd(llvm::function_ref<Error()> Job);

} // namespace amp
