// What the user accepts as the same results.
#pragma once

#include "amp/support/Files.h"

namespace amp {

/// A tolerance for the fields whose name matches.
struct FieldRule {
  /// Empty for all fields of reals.
  std::string Glob;
  double Limit = 0;
};

/// Streams or files that hold an array of numbers in the host's byte order.
struct BinaryRule {
  std::string Glob;
  std::string Type; ///< As in "f64" or "u8".
  size_t HeaderSize = 0;
};

/// Of the rules in a list, the last that matches counts.
struct ResultRules {
  /// Globs for the only streams and files to compare; empty for all.
  std::vector<std::string> Outputs;
  std::vector<FieldRule> Relative, Absolute;
  std::vector<BinaryRule> Binaries;
  /// A shell command that judges in the place of all comparing.
  std::optional<std::string> JudgeCommand;
};

struct Criteria {
  /// For the relative L2 error of each field.
  double Tolerance = 0;
  /// Globs. Each is tried on the names of fields, on the names of streams and
  /// files, and on the text of whole lines.
  std::vector<std::string> Ignored;
  ResultRules Rules;
};

/// Reads `GLOB=TYPE` or `GLOB=TYPE+HEADER`.
Expected<BinaryRule> parseBinaryRule(std::string_view Text);

} // namespace amp
