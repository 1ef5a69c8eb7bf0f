// Tells which trials an exploration may ask for next, by playing it again with
// the answers that it has had, and with guesses after those.
#pragma once

#include "amp/search/Explore.h"

namespace amp {

/// The likeliest first. The exploration must depend on the answers alone.
std::vector<Subset> foresee(llvm::function_ref<Error(Trial)> Explore,
                            const std::map<Subset, Attempt> &Answers,
                            size_t Most);

} // namespace amp
