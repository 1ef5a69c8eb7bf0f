// What a Slurm job of ours does: it runs the commands that it is sent.
#pragma once

#include "amp/support/Files.h"

namespace amp {

/// With the folder of a mailbox after it, makes the executable a worker.
constexpr std::string_view WorkerArgument = "--slurm-worker";

/// Ends when the folder is gone, or has long been empty. Gives the exit status.
int runWorker(const Path &Folder);

} // namespace amp
