#pragma once

#include "amp/model/Program.h"

namespace amp {

/// The nodes of `After` to which passes have given another format or text.
std::vector<Id<Expr>> changedNodes(const Program &Before, const Program &After);

} // namespace amp
