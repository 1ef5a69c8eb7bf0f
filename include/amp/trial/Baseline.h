// The original's behaviour on one input, by which candidates are tried.
#pragma once

#include "amp/trial/Judge.h"
#include "amp/trial/Workspace.h"

namespace amp {

struct Baseline {
  std::string Command;
  Judge Results;
  /// How long the original took.
  double Seconds = 0;
  Build Original;

  double timeLimit() const { return hangLimit(Seconds); }
};

/// Runs the original two to four times. Fails, saying what to do, if it
/// fails, prints no results, prints other results each time, or prints them
/// too coarsely for the tolerance.
Expected<Baseline> takeBaseline(Workspace &Space, const Build &Original,
                                const std::string &Command,
                                const Criteria &Wanted);

/// Fails for a rule of the user's that applies to none of the inputs.
Error checkRulesApply(const std::vector<Baseline> &Inputs);

/// By the user's judging command if there is one, else by comparing.
Expected<Verdict> judgeRun(Workspace &Space, const Baseline &Base,
                           const Results &Run);

/// Runs and judges a candidate. One that did not build, crashes or hangs gets
/// a veto.
Expected<Verdict> tryCandidate(Workspace &Space, const Build &Candidate,
                               const Baseline &Base);

/// The same for plain builds: the patch as the user will have it.
Expected<Verdict> tryAsIs(Workspace &Space, const Build &PlainOriginal,
                          const Build &PlainCandidate, const Baseline &Base);

} // namespace amp
