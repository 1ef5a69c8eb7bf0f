// Chooses the plan to deliver: explores, qualifies the finalists, times them
// against each other, and verifies the best.
#pragma once

#include "Budget.h"
#include "Trials.h"
#include "amp/search/Explore.h"

namespace amp {

constexpr std::string_view ColdReason = "next to no time is spent there";

struct Finalist {
  Subset Taken;
  Candidate *Tried = nullptr;
  /// One for each input that it has been timed on, or could not be.
  std::vector<std::optional<SpeedUp>> Speeds;

  /// The geometric mean over its first inputs; all 0 if one is missing.
  SpeedUp speed(size_t Inputs) const;
};

struct Searched {
  Direction Wanted = Direction::Faster;
  Offers Offered;
  /// The offers that touch enough of the work to matter.
  Subset Hot;
  /// The strategy of each refusal.
  std::vector<const Strategy *> Refusers;
  /// Whether a strategy that retypes takes part.
  bool Retypes = false;
  std::map<size_t, std::string> Vetoes;
  /// The one that takes every offer comes first, whether or not it passes.
  std::deque<Finalist> Finalists;
  /// The best that passed, even if it gains too little.
  std::optional<size_t> Best;
  bool IsWorthwhile = false;
  /// By strategy, the best's speed over that of the same without it.
  std::map<std::string, double> Contributions;
  /// A whole number or a word that alone shows what the best patch changed. The
  /// offers are then those that keep every bit.
  std::optional<std::string> OnlyWitness;
  /// Some trials were left out for lack of time.
  bool WasCutShort = false;
  /// The best is a little faster, but touches too little work to be the cause.
  bool GainsByLayout = false;
};

Expected<Searched> search(Trials &Lab, const TuneRequest &Request,
                          const Budget &Time);

} // namespace amp
