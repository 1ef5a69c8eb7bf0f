// Finds sets of offers that pass, in few trials. It knows offers only by their
// estimates, and trials only by their verdicts.
#pragma once

#include "amp/strategy/Strategy.h"

namespace amp {

/// In bits that an offer is expected to lose.
constexpr double HighRisk = 16;

/// Positions in a list of offers. Past its end, they count on through the
/// offers' safeguards.
using Subset = std::set<size_t>;

struct Attempt {
  /// Empty if the offers pass.
  std::string Veto;
  /// They miss by so little that safeguards may save them.
  bool IsClose = false;
};

using Trial = llvm::function_ref<Expected<Attempt>(const Subset &)>;

struct Explored {
  /// Sets that passed and are worth timing, the most promising first.
  std::vector<Subset> Passing;
  /// For the offers that could not be taken, or dropped: what went wrong.
  std::map<size_t, std::string> Vetoes;
};

inline const Offer &offerAt(llvm::ArrayRef<Offer> Open, size_t Position) {
  return Open[Position % Open.size()];
}

const std::string &strategyOf(const Offer &One);

/// Whether it only changes formats. The rounding switch can predict such.
bool retypes(const Offer &One);

/// Those that the filter keeps, with their safeguards.
Subset filter(llvm::ArrayRef<Offer> Open, Subset Among,
              llvm::function_ref<bool(const Offer &)> Keeps);

Subset everyOffer(llvm::ArrayRef<Offer> Open);

/// Below this share of the work, a gain would drown in the noise of timing.
constexpr double NegligibleShare = 0.005;

/// All but the offers that together touch at most that share of the work.
Subset hotOffers(llvm::ArrayRef<Offer> Open, double Spared = NegligibleShare);

/// For speed: takes as much of the work as passes.
Expected<Explored> takeWhatPasses(llvm::ArrayRef<Offer> Open, Trial Try);

/// For accuracy: starts from all offers, and drops those that are not needed,
/// wider memory first. Gives nothing if even all of them fail.
Expected<Explored> dropWhatIsNeedless(llvm::ArrayRef<Offer> Open, Trial Try);

} // namespace amp
