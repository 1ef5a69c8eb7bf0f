#pragma once

#include <string>

namespace amp {

/// The end of a command's help; for no name, that of the whole program's.
std::string examplesFor(std::string_view Command);

} // namespace amp
