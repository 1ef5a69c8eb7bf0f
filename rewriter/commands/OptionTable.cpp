#include "commands/OptionTable.h"
#include "amp/strategy/Strategy.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp {
namespace {

using Names = std::vector<std::string_view>;

template <typename T> Error assign(T &Member, const std::string &Value) {
  if constexpr (std::is_same_v<T, bool>)
    Member = Value == "true";
  else if constexpr (std::is_same_v<T, std::vector<std::string>>)
    Member.push_back(Value);
  else
    Member = Value;
  return Error::success();
}

template <typename T> auto into(T Options::*Member) {
  return [Member](Options &Result, const std::string &Value) {
    return assign(Result.*Member, Value);
  };
}

template <typename T> auto into(T LintOptions::*Member) {
  return [Member](Options &Result, const std::string &Value) {
    return assign(Result.Lint.*Member, Value);
  };
}

std::optional<double> finiteNumber(const std::string &Text) {
  double Number = 0;
  if (!llvm::to_float(Text, Number) || !std::isfinite(Number))
    return std::nullopt;
  return Number;
}

Error checkChoice(std::string_view Name, const Names &Available,
                  const Names &Unavailable = {}) {
  if (llvm::is_contained(Available, Name))
    return Error::success();
  return fail("'{}' is {}; use {}", Name,
              llvm::is_contained(Unavailable, Name)
                  ? "not available in this version"
                  : "unknown",
              fmt::join(Available, " or "));
}

Error storeTolerance(Options &Result, const std::string &Value) {
  std::optional<double> Number = finiteNumber(Value);
  if (!Number || *Number < 0)
    return fail("'{}' is not a finite number >= 0, such as 1e-5", Value);
  Result.Tolerance = *Number;
  return Error::success();
}

/// Reads `GLOB=X`, or a bare `X` if the rule may be for all fields.
auto intoRules(std::vector<FieldRule> ResultRules::*List, bool MayBeBare) {
  return [=](Options &Result, const std::string &Value) -> Error {
    size_t Sign = Value.rfind('=');
    llvm::StringRef Text = Value;
    llvm::StringRef Glob =
        Sign == Value.npos ? "" : Text.take_front(Sign).trim();
    std::optional<double> Limit =
        finiteNumber(Text.substr(Sign + 1).trim().str());
    if (!Limit || *Limit < 0 || (Glob.empty() && !MayBeBare))
      return fail("'{}' is not {}FIELD=X with a finite X >= 0, such as "
                  "'energy=1e-3'",
                  Value, MayBeBare ? "X or " : "");
    (Result.Rules.*List).push_back({Glob.str(), *Limit});
    return Error::success();
  };
}

Error storeOutput(Options &Result, const std::string &Value) {
  Path File = (Result.Directory / Value).lexically_normal();
  std::optional<std::string> Name = pathWithin(Result.Directory, File);
  if (!Name)
    return fail("'{0}' is outside DIR, where one run could leave it for the "
                "next; have the run command bring it in, as in "
                "`./solve && mv {0} .`, and name it from DIR",
                Value);
  Result.Rules.Outputs.push_back(*Name);
  return Error::success();
}

Error storeBinary(Options &Result, const std::string &Value) {
  Result.Rules.Binaries.push_back(AMP_TRY(parseBinaryRule(Value)));
  return Error::success();
}

Error storeJudge(Options &Result, const std::string &Value) {
  Result.Rules.JudgeCommand = Value;
  return Error::success();
}

template <auto Member>
Error storeSeconds(Options &Result, const std::string &Value) {
  std::optional<double> Number = finiteNumber(Value);
  if (!Number || *Number <= 0)
    return fail("'{}' is not a number of seconds > 0", Value);
  Result.*Member = *Number;
  return Error::success();
}

Error storeInlineBudget(Options &Result, const std::string &Value) {
  if (!llvm::to_integer(Value, Result.InlineBudget.emplace(), 10))
    return fail("'{}' is not a whole number of bytes", Value);
  return Error::success();
}

Error storeJobs(Options &Result, const std::string &Value) {
  // Each takes a copy of the tree, and no search has more to try at once.
  constexpr unsigned Most = 64;
  if (!llvm::to_integer(Value, Result.Jobs, 10) || Result.Jobs < 1 ||
      Result.Jobs > Most)
    return fail("'{}' is not a whole number from 1 to {}", Value, Most);
  return Error::success();
}

Error storeOutputFormat(Options &Result, const std::string &Value) {
  Result.Lint.OutputFormat = Value;
  return checkChoice(Value, {"text", "json", "sarif"});
}

Error storeGoal(Options &Result, const std::string &Value) {
  Result.Aim = Value == "accuracy" ? Goal::Accuracy : Goal::Speed;
  return checkChoice(Value, {"speed", "accuracy"});
}

Error storeFixedPolicy(Options &Result, const std::string &Value) {
  Result.PrefersAccuracy = Value == "error";
  return checkChoice(Value, {"speed", "error"});
}

Error storeStrategies(Options &Result, const std::string &Value) {
  Names Available;
  for (const Strategy &Each : allStrategies())
    if (Each.Propose)
      Available.push_back(Each.Name);
  for (llvm::StringRef Name : llvm::split(Value, ','))
    AMP_CHECK(
        checkChoice(Result.Strategies.emplace_back(Name.trim()), Available));
  return Error::success();
}

std::vector<OptionSpec> declareOptions() {
  using enum OptionKind;
  constexpr bool Required = true;
  const Names All = {"tune", "profile", "rewrite", "sweep"};
  // clang-format off
  return {
    {"build", Text, "CMD", "Builds the program, in a copy of DIR",
     All, into(&Options::Build), Required},
    {"run", List, "CMD", "Runs the program on one input",
     {"tune", "profile", "sweep"}, into(&Options::Runs), Required},
    {"check", List, "CMD", "Runs it on an input that only judges finalists",
     {"tune"}, into(&Options::Checks)},
    {"tolerance", Number, "X", "The relative error to accept, such as 1e-5",
     {"tune", "generate math"}, storeTolerance, Required},
    {"fit", List, "NAME[:LOW:HIGH]...", "A function and its arguments' ranges",
     {"generate math"}, into(&Options::Fits), Required},
    {"type", Text, "TYPE", "float or double (default)",
     {"generate math"}, into(&Options::FitType)},
    {"goal", Text, "GOAL", "speed (default) or accuracy",
     {"tune"}, storeGoal},
    {"ignore", List, "FIELD", "Name or glob of an output field not to compare",
     {"tune", "sweep"}, into(&Options::Ignored)},
    {"output", List, "GLOB", "Compares only these streams or files",
     {"tune"}, storeOutput},
    {"field", List, "FIELD=X", "A relative tolerance for some fields",
     {"tune"}, intoRules(&ResultRules::Relative, /*MayBeBare=*/false)},
    {"absolute", List, "[FIELD=]X", "A difference that counts as none",
     {"tune"}, intoRules(&ResultRules::Absolute, /*MayBeBare=*/true),
     !Required, /*TakesNumbers=*/true},
    {"binary", List, "FILE=TYPE[+HEADER]", "Reads an output as f64, f32, u8...",
     {"tune"}, storeBinary},
    {"judge", Text, "CMD", "Judges $AMP_CANDIDATE against $AMP_ORIGINAL",
     {"tune"}, storeJudge},
    {"time", Text, "FUNCTION", "Times this function, not the whole run",
     {"tune"}, into(&Options::TimedFunction)},
    {"keep", List, "GLOB", "A file, function or variable to leave as it is",
     {"tune", "rewrite"}, into(&Options::Kept)},
    {"only", List, "GLOB", "Changes only what these files or functions use",
     {"tune"}, into(&Options::Only)},
    {"unused", List, "GLOB", "An #if macro or a file that you never build",
     {"tune", "rewrite"}, into(&Options::Unused)},
    {"target", Text, "NAME", "host, rv32imac, cortex-m3, cortex-m0 or FILE.toml",
     {"tune", "rewrite", "cross"}, into(&Options::TargetName)},
    {"target-build", Text, "CMD", "Your own build for the target",
     {"tune", "rewrite"}, into(&Options::TargetBuild)},
    {"target-run", List, "CMD", "Your own run there, for each --run and --check",
     {"tune"}, into(&Options::TargetRuns)},
    {"cc", Text, "ARGUMENTS", "For the compiler, as in '-O2 main.c -o main'",
     {"cross"}, into(&Options::CompilerArguments), Required},
    {"use", List, "LIST", "The strategies to try, with commas between",
     {"tune"}, storeStrategies},
        {"fixed-policy", Text, "POLICY", "speed (default) or error: how q is chosen",
     {"tune"}, storeFixedPolicy},
    {"fixed-sweep", Flag, "", "Tries fixed point for each q, and makes no patch",
     {"tune"}, into(&Options::SweepsFixed)},
    {"shadow", Text, "ENGINE", "fast (default) or mpfr[:BITS]",
     {"profile"}, into(&Options::Shadow)},
    {"exact-histograms", Flag, "", "Counts every instance, not a sample",
     {"profile"}, into(&Options::ExactHistograms)},
    {"rounding", Text, "MODE", "nearest (default), zero, down or up",
     {"generate operators"}, into(&Options::RoundingMode)},
    {"functions", List, "LIST", "Only these, such as amp_fmaf,amp_add",
     {"generate operators"}, into(&Options::OperatorFunctions)},
    {"build-path", File, "BUILD", "The folder of compile_commands.json",
     {"check"}, into(&LintOptions::Database)},
    {"extra-arg", List, "FLAG", "Adds a compiler flag",
     {"check"}, into(&LintOptions::ExtraFlags)},
    {"format", Text, "FORMAT", "text (default), json or sarif",
     {"check"}, storeOutputFormat},
    {"fix", Flag, "", "Makes the fixes that keep every bit",
     {"check"}, into(&LintOptions::Fixes)},
    {"unsafe-fixes", Flag, "", "Also takes those that change the rounding",
     {"check"}, into(&LintOptions::AllowsUnsafeFixes)},
    {"diff", Flag, "", "Prints the fixes as a patch, and changes nothing",
     {"check"}, into(&LintOptions::ShowsDiff)},
    {"export-fixes", File, "FILE", "Writes YAML for clang-apply-replacements",
     {"check"}, into(&LintOptions::FixesFile)},
    {"rules", Text, "GLOBS", "Turns rules on and off: --rules=-amp-narrowing",
     {"check"}, into(&LintOptions::Rules)},
    {"hints", Flag, "", "Also points at code that is worth tuning",
     {"check"}, into(&LintOptions::WithHints)},
    {"header-filter", Text, "REGEX", "Also checks the headers that match",
     {"check"}, into(&LintOptions::HeaderFilter)},
    {"stdin-filename", File, "FILE", "Checks standard input as this file",
     {"check"}, into(&LintOptions::StdinName)},
    {"profile", File, "FILE", "A saved profile.json",
     {"rewrite", "check"}, into(&Options::ProfileFile)},
    {"thresholds", Text, "T1,...,T7", "The threshold vector, for --profile",
     {"rewrite"}, into(&Options::Thresholds)},
    {"plan", File, "FILE", "A saved plan.json",
     {"rewrite", "check"}, into(&Options::PlanFile)},
    {"timeout", Number, "SECONDS", "Limits one build or run of the original",
     All, storeSeconds<&Options::TimeoutSeconds>},
    {"budget", Number, "SECONDS", "About how long the whole tune may take",
     {"tune"}, storeSeconds<&Options::BudgetSeconds>},
    {"jobs", Number, "N", "Builds and runs up to N at once, but times alone",
     {"tune"}, storeJobs},
    {"slurm", File, "FOLDER", "Runs in Slurm jobs, whose nodes share this folder",
     {"tune", "profile", "sweep"}, into(&Options::SlurmFolder)},
    {"sbatch", Text, "OPTIONS", "For those jobs, as in '--exclusive -t 60'",
     {"tune", "profile", "sweep"}, into(&Options::SbatchOptions)},
    {"search", Text, "HOW", "model, short (default), full, or a tuning line",
     {"generate matmul"}, into(&Options::KernelSearch)},
    {"compiler", Text, "CMD", "The compiler and its flags (default: cc -O2)",
     {"generate matmul"}, into(&Options::KernelCompiler)},
    {"probe", Flag, "", "Measures the machine, whatever the system says",
     {"generate matmul"}, into(&Options::ProbesMachine)},
    {"formats", List, "LIST", "Only these of double, float and mixed",
     {"generate matmul"}, into(&Options::KernelFormats)},
    {"inline-budget", Number, "BYTES", "Code for inlined operators (default: 16384)",
     {"tune"}, storeInlineBudget},
    {"out", File, "DIR", "Where results go (default: amp-out in DIR)",
     {"tune", "profile", "rewrite", "sweep", "check"}, into(&Options::Out)},
    {"apply", Flag, "", "Also makes the changes in DIR",
     {"tune", "rewrite"}, into(&Options::Apply)},
  };
  // clang-format on
}

} // namespace

bool OptionSpec::appliesTo(std::string_view Command) const {
  return llvm::is_contained(Commands, Command);
}

std::span<const OptionSpec> optionTable() {
  static const std::vector<OptionSpec> Table = declareOptions();
  return Table;
}

} // namespace amp
