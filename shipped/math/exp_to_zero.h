#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL k = amp_nearest_REAL(x, INVERSE);
  const REAL y =
      amp_scaled_REAL(NAME_series(amp_rest_REAL(x, k, HIGH, LOW)), k);
  const WORD beyond = amp_bits_REAL(LIMIT) - amp_size_REAL(x);
  amp_expect_size_REAL(x, LARGEST, out);
  out->in_REAL |= beyond & ~amp_bits_REAL(x);
  return amp_as_REAL(amp_bits_REAL(y) & ~amp_mask_REAL(beyond));
}
