// Finds sets of offers that pass, in few trials. It knows offers only by their
// estimates, and trials only by their verdicts.
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp {

/// Positions in a list of offers.
using Subset = std::set<size_t>;

/// Tries the offers together. Gives the veto, which is empty if they pass.
using Trial = llvm::function_ref<Expected<std::string>(const Subset &)>;

struct Explored {
  /// Sets that passed and are worth timing, the most promising first.
  std::vector<Subset> Passing;
  /// For the offers that could not be taken, or dropped: what went wrong.
  std::map<size_t, std::string> Vetoes;
};

Subset everyOffer(llvm::ArrayRef<Offer> Open);

/// All but the offers that together touch next to none of the work.
Subset hotOffers(llvm::ArrayRef<Offer> Open);

/// For speed: takes as much of the work as passes.
Expected<Explored> takeWhatPasses(llvm::ArrayRef<Offer> Open, Trial Try);

/// For accuracy: starts from all offers, and drops those that are not needed,
/// wider memory first. Gives nothing if even all of them fail.
Expected<Explored> dropWhatIsNeedless(llvm::ArrayRef<Offer> Open, Trial Try);

} // namespace amp
