#include "commands/OptionTable.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp {
namespace {

using Names = std::vector<std::string_view>;

template <typename T> auto into(T Options::*Member) {
  return [Member](Options &Result, const std::string &Value) -> Error {
    if constexpr (std::is_same_v<T, bool>)
      Result.*Member = Value == "true";
    else if constexpr (std::is_same_v<T, std::vector<std::string>>)
      (Result.*Member).push_back(Value);
    else
      Result.*Member = Value;
    return Error::success();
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

Error storeTimeout(Options &Result, const std::string &Value) {
  std::optional<double> Number = finiteNumber(Value);
  if (!Number || *Number <= 0)
    return fail("'{}' is not a number of seconds > 0", Value);
  Result.TimeoutSeconds = *Number;
  return Error::success();
}

Error storeGoal(Options &Result, const std::string &Value) {
  Result.Aim = Value == "accuracy" ? Goal::Accuracy : Goal::Speed;
  return checkChoice(Value, {"speed", "accuracy"});
}

Error storeTarget(Options &Result, const std::string &Value) {
  Result.Target = Value;
  return checkChoice(Value, {"host"}, {"rv32imac", "cortex-m3", "cortex-m0"});
}

Error storeStrategies(Options &Result, const std::string &Value) {
  for (llvm::StringRef Name : llvm::split(Value, ','))
    AMP_CHECK(checkChoice(Result.Strategies.emplace_back(Name.trim()),
                          {"precision"},
                          {"fixed", "operators", "matmul", "math"}));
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
     {"tune"}, storeTolerance, Required},
    {"goal", Text, "GOAL", "speed (default) or accuracy",
     {"tune"}, storeGoal},
    {"ignore", List, "FIELD", "Name or glob of an output field not to compare",
     {"tune", "sweep"}, into(&Options::Ignored)},
    {"time", Text, "FUNCTION", "Times this function, not the whole run",
     {"tune"}, into(&Options::TimedFunction)},
    {"target", Text, "NAME", "The machine to tune for: host",
     {"tune"}, storeTarget},
    {"use", List, "LIST", "The strategies to try: precision",
     {"tune"}, storeStrategies},
    {"shadow", Text, "ENGINE", "fast (default) or mpfr[:BITS]",
     {"profile"}, into(&Options::Shadow)},
    {"exact-histograms", Flag, "", "Counts every instance, not a sample",
     {"profile"}, into(&Options::ExactHistograms)},
    {"profile", File, "FILE", "A profile.json to choose the changes from",
     {"rewrite"}, into(&Options::ProfileFile)},
    {"thresholds", Text, "T1,...,T7", "The threshold vector, for --profile",
     {"rewrite"}, into(&Options::Thresholds)},
    {"plan", File, "FILE", "A plan.json to carry out",
     {"rewrite"}, into(&Options::PlanFile)},
    {"timeout", Number, "SECONDS", "Limits one build or run of the original",
     All, storeTimeout},
    {"out", File, "DIR", "Where results go (default: amp-out in DIR)",
     All, into(&Options::Out)},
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
