// What a judge knows of the original's results.
#pragma once

#include "Fields.h"
#include "Rules.h"
#include "amp/trial/Judge.h"

#include <cmath>
#include <set>

namespace amp {

/// What is known of a field apart from its values.
struct FieldTerms {
  std::string Name;
  FieldSummary::Kind Treatment = FieldSummary::Compared;
  bool HoldsReals = true;
  /// By which a glob may know it.
  std::vector<std::string> Forms;
  /// The user's tolerances, apart from the common one.
  std::optional<double> Tolerance, Absolute;
  /// Whether a rule names it, which no inference overrides.
  bool IsNamed = false;
  /// For pure round-off, how large a value may become.
  double Allowance = 0;
};

struct ResultField : FieldTerms {
  /// Of the values that do not follow the clock, and of those that do.
  size_t Count = 0, ClockCount = 0;
  /// These describe the finite ones among the former.
  long double SumOfSquares = 0;
  double Largest = 0;
  /// The least relative error that shows in print.
  double Resolution = HUGE_VAL;
  /// The first few values, as printed.
  std::vector<std::string_view> Samples;
};

struct StreamShape {
  bool IsBinary = false;
  std::vector<ResultField> Fields;
  /// For each token.
  std::vector<uint32_t> FieldOf;
  std::vector<bool> FollowsClock;
  /// The fields that follow a seed or a date, which only the fixed clock
  /// repeats.
  std::set<uint32_t> Seeded;

  bool skips(size_t Index) const {
    return FollowsClock[Index] ||
           (FieldOf[Index] != NoField &&
            Fields[FieldOf[Index]].Treatment == FieldSummary::Ignored);
  }
};

struct Judge::State {
  LineReader linesOf(std::string_view Text) const;

  double Tolerance = 0;
  std::shared_ptr<const RuleBook> Rules;
  /// As the run left it.
  std::shared_ptr<const Results> Undecoded;
  std::shared_ptr<const Results> Original;
  /// What candidates are held to: the original, or a reference run.
  std::shared_ptr<const Results> Target;
  /// Those that are compared.
  std::map<std::string, StreamShape> Streams;
};

} // namespace amp
