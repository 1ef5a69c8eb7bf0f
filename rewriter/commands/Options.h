// What the user asked for, on the command line and in amp-rewrite.toml.
#pragma once

#include "amp/search/Goal.h"
#include "amp/trial/Criteria.h"

#include <memory>
#include <vector>

namespace amp {

struct Target;

/// Those of `check`.
struct LintOptions {
  /// As typed.
  std::vector<std::string> Files;
  /// What follows `--`, if that is there.
  std::optional<std::vector<std::string>> Flags;
  std::vector<std::string> ExtraFlags;
  std::optional<Path> Database, FixesFile, StdinName;
  std::string OutputFormat = "text";
  std::string Rules, HeaderFilter;
  bool WithHints = false;
  bool Fixes = false, AllowsUnsafeFixes = false, ShowsDiff = false;
};

/// Paths are absolute, with symbolic links resolved. An option that the
/// command does not take keeps its default.
struct Options {
  Path Directory;
  Path Out;
  std::optional<Path> ConfigFile;

  std::string Build;
  std::vector<std::string> Runs;
  std::vector<std::string> Checks;
  /// For one build or one run of the original.
  double TimeoutSeconds = 3600;
  unsigned Jobs = 1;
  /// Empty without Slurm.
  Path SlurmFolder;
  std::string SbatchOptions;

  double Tolerance = 0;
  Goal Aim = Goal::Speed;
  /// Names or globs of the output fields that are not compared.
  std::vector<std::string> Ignored;
  ResultRules Rules;
  std::optional<std::string> TimedFunction;
  /// A name, or the path of a description; empty if not given.
  std::string TargetName;
  std::string TargetBuild;
  std::vector<std::string> TargetRuns;
  /// What those three describe; null for the host.
  std::shared_ptr<const Target> Machine;
  /// For `cross`.
  std::string CompilerArguments;
  /// Empty for every strategy that can pay on the target.
  std::vector<std::string> Strategies;
  /// Globs that limit what may change.
  std::vector<std::string> Kept, Only, Unused;
  std::optional<double> BudgetSeconds;
  std::optional<unsigned> InlineBudget;
  bool Apply = false;
  bool PrefersAccuracy = false;
  bool SweepsFixed = false;

  std::string Shadow = "fast";
  bool ExactHistograms = false;

  /// For `generate operators`. No function means all.
  std::string RoundingMode = "nearest";
  std::vector<std::string> OperatorFunctions;

  LintOptions Lint;

  /// `rewrite` has exactly one of these two.
  std::optional<Path> ProfileFile;
  std::optional<Path> PlanFile;
  std::optional<std::string> Thresholds;

  /// For `generate matmul`. No format means all.
  std::string KernelSearch = "short", KernelCompiler = "cc -O2";
  std::vector<std::string> KernelFormats;
  bool ProbesMachine = false;

  /// For `generate math`.
  std::vector<std::string> Fits;
  std::string FitType = "double";
};

} // namespace amp
