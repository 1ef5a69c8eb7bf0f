// The libm functions that have a form for each format, but that also take or
// give integers, pointers or C's complex numbers: `modf`, `frexp`, `cexp`. They
// may write memory and are not profiled, so their role is `Unknown`.
#pragma once

#include "amp/model/Program.h"

namespace amp {

/// Whether it calls one, and an edit or the arguments can pick the other form.
bool isMixedMath(const Program &P, const Expr &Call);

/// The format of all the reals that such a call takes and gives.
Format mixedFormatOf(const Program &P, const Expr &Call);

/// `modff` for a call of `modf`, and the reverse.
std::string otherFormOf(const Program &P, const Expr &Call);

} // namespace amp
