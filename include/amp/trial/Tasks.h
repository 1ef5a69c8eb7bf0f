// Lets several commands run at once, although we have one thread. A task gives
// way only while it waits, so our own data needs no lock, and no file is half
// written when we fork.
#pragma once

#include "amp/support/Error.h"

#include <chrono>

namespace amp {

/// Runs `Count` tasks to their ends. Gives the failure of the first that fails.
Error runTasks(size_t Count, llvm::function_ref<Error(size_t)> Task);

bool isInTask();

/// Sleeps; in a task, the others go on meanwhile.
void rest(std::chrono::duration<double> Time);

} // namespace amp
