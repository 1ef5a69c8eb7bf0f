// Applies the user's criteria to the names of streams, fields and lines.
#pragma once

#include "amp/trial/Criteria.h"
#include "amp/trial/Results.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/GlobPattern.h>

#include <memory>

namespace amp {

/// The ways to name one field, as `energy` and `stderr: energy #2`.
using NameForms = llvm::ArrayRef<std::string>;

class RuleBook {
public:
  /// Fails on a malformed glob.
  static Expected<std::shared_ptr<const RuleBook>> create(Criteria Wanted);

  /// A glob also matches its own text.
  bool matches(const std::string &Glob, std::string_view Name) const;
  bool matchesAny(const std::string &Glob, NameForms Names) const;
  bool ignores(std::string_view Name) const;
  bool compares(const std::string &Stream) const;

  /// Null if none applies.
  const FieldRule *ruleFor(const std::vector<FieldRule> &Among, NameForms Names,
                           bool HoldsReals) const;
  const BinaryRule *binaryRuleFor(const std::string &Stream) const;

  /// With text in the place of the binary arrays that have a stated type.
  Results decoded(Results Run) const;

  Criteria Wanted;

private:
  /// Each points into its key.
  std::map<std::string, llvm::GlobPattern> Patterns;
};

/// Each rule as its option and its glob.
std::vector<std::pair<std::string, std::string>>
globsOf(const ResultRules &Rules);

} // namespace amp
