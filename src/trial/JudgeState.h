// What a judge knows of the original's results.
#pragma once

#include "Fields.h"
#include "amp/trial/Judge.h"

#include <llvm/Support/GlobPattern.h>

#include <cmath>

namespace amp {

struct ResultField {
  std::string Name;
  FieldSummary::Kind Treatment = FieldSummary::Compared;
  /// Of the values that do not follow the clock, and of those that do.
  size_t Count = 0, ClockCount = 0;
  /// These describe the finite ones among the former.
  long double SumOfSquares = 0;
  double Largest = 0;
  /// The least relative error that shows in print.
  double Resolution = HUGE_VAL;
  /// The first few values, as printed.
  std::vector<std::string_view> Samples;
  /// For pure round-off, how large a value may become.
  double Allowance = 0;
};

struct StreamShape {
  bool IsBinary = false;
  std::vector<ResultField> Fields;
  /// For each token.
  std::vector<uint32_t> FieldOf;
  std::vector<bool> FollowsClock;

  bool skips(size_t Index) const {
    return FollowsClock[Index] ||
           (FieldOf[Index] != NoField &&
            Fields[FieldOf[Index]].Treatment == FieldSummary::Ignored);
  }
};

/// The user's globs, which the compiled patterns point into.
struct IgnoreList {
  std::vector<std::string> Texts;
  std::vector<llvm::GlobPattern> Patterns;

  bool matches(std::string_view Name) const;
};

struct Judge::State {
  LineReader linesOf(std::string_view Text) const;

  double Tolerance = 0;
  std::shared_ptr<const IgnoreList> Ignored;
  std::shared_ptr<const Results> Original;
  /// What candidates are held to: the original, or a reference run.
  std::shared_ptr<const Results> Target;
  /// Those that are not ignored.
  std::map<std::string, StreamShape> Streams;
};

} // namespace amp
