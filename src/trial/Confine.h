// Has the kernel keep this process, and what it starts, from the user's files.
// Both ways are only a net under other measures, so what fails is left out.
#pragma once

#include "amp/trial/Process.h"

namespace amp {

/// Needs `canMount`.
void applyMounts(const std::vector<Mount> &Mounts);

/// Needs `canConfine`.
void confineWrites(const std::vector<Path> &Writable);

} // namespace amp
