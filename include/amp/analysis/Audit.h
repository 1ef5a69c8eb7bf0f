#pragma once

#include "amp/emit/Printer.h"

namespace amp {

/// Checks that a compiler reads the edited sources as the passes meant them:
/// overloads, `auto`, templates and macros can all shift a type unseen. Fails
/// at the first declaration or expression whose format is not the planned one.
Error audit(const Program &Planned, const std::vector<Edit> &Edits,
            const Program &Reparsed);

} // namespace amp
