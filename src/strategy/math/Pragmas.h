// What the pragmas before a loop allow. They count whether or not this build
// has them in force, since another may.
#pragma once

#include "Code.h"

namespace amp::math {

/// Whether OpenMP shares its trips out, and may as well be given them in
/// chunks. Fails if a pragma needs the loop to keep its form.
Expected<bool> isSharedOut(const Code &C, Id<Stmt> Loop);

/// Fails if any pragma binds to it.
Error checkUnbound(const Code &C, Id<Stmt> Loop);

} // namespace amp::math
