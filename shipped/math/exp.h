#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL k = amp_nearest_REAL(x, INVERSE);
  amp_expect_size_REAL(x, LIMIT, out);
  return amp_scaled_REAL(NAME_series(amp_rest_REAL(x, k, HIGH, LOW)), k);
}
