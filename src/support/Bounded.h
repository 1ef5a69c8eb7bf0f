#pragma once

#include "amp/support/Files.h"

namespace amp {

/// Refuses, without reading it, a larger file or one that may have no end.
Expected<std::string> readAtMost(const Path &File, uintmax_t Bytes);

} // namespace amp
