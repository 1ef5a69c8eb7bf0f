// With an FPU, a loop whose trips feed each other is as slow as its longest
// chain of operations, however few others it has.
#pragma once

#include "Code.h"

namespace amp::fixed {

/// In the units of the cost table.
struct Delay {
  double InFloat = 0, InFixed = 0;
};

/// For how long a trip waits for the one before it.
Delay delayOf(const Code &In, Id<Stmt> Loop);

} // namespace amp::fixed
