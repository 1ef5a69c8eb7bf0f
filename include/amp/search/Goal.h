#pragma once

#include <cstdint>

namespace amp {

/// Either way the search wants the fastest program within the tolerance: of
/// the original's results for `Speed`, and of a reference run for `Accuracy`.
enum class Goal : uint8_t { Speed, Accuracy };

} // namespace amp
