// The insides of a search, which exploring and the finals share.
#pragma once

#include "Search.h"

namespace amp {

/// About how many lines a reviewer has to read.
size_t sizeOf(const Candidate &Made);

class Search : public Searched {
public:
  Search(Trials &Lab, const TuneRequest &Request, const Budget &Time,
         std::optional<std::string> Witness = {});

  Error run();

private:
  void refuse(Refusal Why, const Strategy &By);
  void dropColdOffers();
  Candidate &candidateFor(const Subset &Taken);
  Expected<Attempt> attempt(const Subset &Taken);
  Expected<Explored> exploreBy(Trial Try) const;
  std::vector<Subset> likelyTrials() const;
  Error tryAhead(llvm::ArrayRef<Subset> Likely, size_t Inputs);
  Error admitEveryOffer();
  Error explore();
  Subset withFewestEdits(const Subset &Taken, const Subset &Busy);
  Subset memoryOf(const Subset &Taken) const;
  std::map<std::string_view, Subset> withoutEach(const Subset &Taken) const;
  Error admit(const Subset &Taken);
  Error admitFirst(llvm::ArrayRef<Subset> Sets);
  Error admitOnlyRead(const Subset &Taken);
  Error admitAll(llvm::ArrayRef<Subset> Sets);
  std::vector<Subset> leanerThan(const Subset &Taken);
  Error dropWhatBuysNothing();
  void creditStrategies();
  Error time(size_t Inputs, llvm::function_ref<bool(size_t)> Takes,
             bool GivesUp = false);
  void chooseBest();
  bool isMarginal(const Finalist &Timed) const;
  bool gains(const Finalist &Timed) const;

  Trials &Lab;
  const TuneRequest &Request;
  const Budget &Time;
  const size_t Runs;
  /// As offers count it.
  const double AllWork;
  /// The error that is allowed on the runs; less, to leave room for the checks.
  double Limit;
  unsigned Attempts = 0;
  std::map<Subset, Candidate *> Known;
  /// What the present exploration has been told.
  std::map<Subset, Attempt> Answers;
  bool HasFound = false, TrustsPredictions = true;
};

} // namespace amp
