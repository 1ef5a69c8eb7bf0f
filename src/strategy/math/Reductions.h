// What a loop hands from trip to trip, if that is a sum, a count or an extreme.
#pragma once

#include "Body.h"

namespace amp::math {

enum class Fold : uint8_t { Sum, Count, Least, Greatest };

struct Reduction {
  Fold Kind = Fold::Sum;
  std::vector<Id<Expr>> Mentions;
  /// Of the accumulator, and the widest of its terms.
  Format Real = Format::None, OfTerms = Format::None;
  /// Updates of the form `if (x > most) most = x;`, and the value of each.
  std::vector<std::pair<Id<Stmt>, Id<Expr>>> Tests;
  /// As in `most > x ? most : x`, where a NaN displaces all that came before.
  bool TakesNaN = false;
  /// It is in memory that no trip need touch, and so may not exist.
  bool MayBeAbsent = false;
};

/// Fails if the trips hand on anything else.
Expected<std::vector<Reduction>> reductionsOf(const Code &C, const Body &Loop);

} // namespace amp::math
