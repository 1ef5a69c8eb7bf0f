// Running out of stack, memory or disk has to end in a message, not a crash.
#pragma once

#include <functional>

namespace amp {

/// Gives `Main`, and all threads after it, a stack for the deepest code that
/// the parse lets through. Returns its status, or 2 if its output was lost.
int runWithResources(const std::function<int()> &Main);

} // namespace amp
