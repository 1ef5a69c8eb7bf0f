// The whole job: build, extract, profile, search, verify.
#pragma once

#include "amp/profile/Profile.h"
#include "amp/report/Progress.h"
#include "amp/report/Report.h"
#include "amp/strategy/Strategy.h"

namespace amp {

/// Parses a build's units into the model; the core has no parser of its own.
using Extractor = std::function<Expected<Program>(const Build &)>;

struct TuneRequest {
  std::vector<std::string> Runs;
  std::vector<std::string> Checks;
  Criteria Wanted;
  Goal Aim = Goal::Speed;
  std::optional<std::string> TimedFunction;
  /// Empty for all.
  std::vector<std::string> Strategies;
  /// What the user keeps, restricts to, or declares unused.
  Choices Scope;
  bool ExactHistograms = false;
  /// For sources that are tuned already, the changes that undo that.
  SourceTexts FirstOriginal;
  /// For the whole tune.
  std::optional<double> Seconds;
  /// Null for the host.
  const Target *Machine = nullptr;
  /// In bytes, for operators.
  std::optional<unsigned> InlineBudget;
  /// `--fixed-policy error`.
  bool PrefersAccuracy = false;
};

struct Tuned {
  Report Found;
  Plan Made;
  /// One for each point of the report's trade-off.
  std::vector<Plan> Points;
  Profile Seen;
  SourceTexts Before, After;
};

Expected<Tuned> tune(Workspace &Space, const TuneRequest &Request,
                     const Extractor &Extract, Progress &Display);

} // namespace amp
