// Takes a loop's head apart, so that blocks and the loop itself can count with
// one variable. OpenMP's loop keeps a head, which now counts chunks:
//
//   for (long amp_first = 0; amp_first < n; amp_first += AMP_CHUNK) {
//     int i = (int)amp_first;
//     const int amp_limit = n - i >= AMP_CHUNK ? i + AMP_CHUNK : n;
//
// `for (double x : values)` gets a counter:
//
//   auto &&amp_all = values;
//   __SIZE_TYPE__ amp_at = 0;
//   for (; amp_at < amp_all.size(); amp_at++) { double x = amp_all[amp_at];
#pragma once

#include "Body.h"

namespace amp::math {

struct Head {
  /// All the text that is replaced.
  Span Extent;
  /// What stands before the new braces.
  std::string Lead;
  /// The statements that start the counter.
  std::vector<std::vector<Piece>> Starts;
  /// In C: the counter, whether a trip is left, whether a block is, and the
  /// declaration of the last count.
  std::string Counter, Test, HasRoom, LastDeclared;
  /// A trip is `Opening`, `Tail` and `Closing`.
  std::string Opening, Closing;
  Span Tail;
  /// The loop itself goes on from its test with these, and then `Kept`.
  std::vector<Piece> Resumed;
  Span Kept;
};

/// Fails unless it counts up by one, or runs over a range. `Chunk` names the
/// trips that a thread gets at a time; if it is empty, OpenMP's loops fail too.
Expected<Head> headOf(const Code &C, const Body &Trip, std::string_view Chunk);

/// All that follows the head of a counted `for`.
Expected<Span> tailOf(const Code &C, const CountedLoop &Loop);

} // namespace amp::math
