// Groups the numbers of a text as its reader would: by label, by column, or as
// an array.
#pragma once

#include "Tokens.h"

#include <optional>
#include <string>

namespace amp {

struct FieldName {
  /// What the text calls it, as in "velocity".
  std::string Label;
  /// Which part of that it is, as in " #2"; mostly empty.
  std::string Part;
  bool HoldsReals = false;
};

constexpr uint32_t NoField = ~0u;

struct FieldMap {
  std::vector<FieldName> Fields;
  /// For each token, its field; `NoField` for what is no number.
  std::vector<uint32_t> FieldOf;
};

/// In one stream. Each takes about a kilobyte.
constexpr size_t MaxFields = 1'000'000;

/// Nothing if there are too many.
std::optional<FieldMap> findFields(LineReader Lines);

} // namespace amp
