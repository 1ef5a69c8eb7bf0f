// The rules of `check`. Each has a page in docs/rules.
#pragma once

#include "amp/check/Diagnostic.h"
#include "amp/support/Error.h"

namespace amp::check {

struct Rule {
  std::string_view Name;
  std::string_view Summary;
  /// It points at something to tune, and is off unless asked for.
  bool IsHint = false;
};

llvm::ArrayRef<Rule> allRules();

using RuleSet = std::set<std::string_view>;

/// Starts from the default rules. Each glob of a list such as `-*,amp-matmul`
/// adds those that match or, after a `-`, takes them away.
Expected<RuleSet> selectRules(llvm::StringRef Globs, bool WithHints);

struct MacroUse {
  Span Whole;
  /// Its name in the `#define`; none for a library's macro.
  Span Definition;
};

/// One parsed unit.
struct Excerpt {
  Program P;
  std::vector<MacroUse> Macros;
  /// As with `-ffast-math`: no edit is sure to keep the bits of a result.
  bool IsMathLoose = false;
};

/// What the rules that read code find, in any file of the unit.
std::vector<Diagnostic> runRules(const Excerpt &Unit, const RuleSet &Enabled);

} // namespace amp::check
