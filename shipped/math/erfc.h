#include "bits.h"

/* The series gives log2(erfc |x|). */
AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL t = amp_settled_REAL(NAME_series(amp_at_most_REAL(x, LIMIT)));
  const REAL k = amp_nearest_REAL(t, 1);
  const REAL y =
      amp_scaled_REAL(NAME_exp2_series(amp_rest_REAL(t, k, 1, 0)), k);
  const WORD left = amp_mask_REAL(amp_bits_REAL(x));
  amp_expect_size_REAL(x, LARGEST, out);
  out->in_REAL |= (amp_bits_REAL(LIMIT) - amp_size_REAL(x)) & ~left;
  return amp_as_REAL(left & amp_bits_REAL(2)) +
         amp_as_REAL(amp_bits_REAL(y) | left << TOP);
}
