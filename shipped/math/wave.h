#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL half_turns = amp_nearest_REAL(x, INVERSE);
  const REAL y = NAME_series(amp_rest_REAL(x, half_turns, HIGH, LOW));
  amp_expect_size_REAL(x, LIMIT, out);
  return amp_as_REAL(amp_bits_REAL(y) ^ amp_bits_REAL(half_turns) << TOP);
}
