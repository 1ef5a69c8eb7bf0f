#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, REAL y, amp_misses *out) {
  REAL exponent;
  const REAL rest = NAME_series(amp_split_REAL(x, &exponent));
  const REAL t =
      amp_settled_REAL(y * amp_mad_REAL(exponent, amp_unit_REAL(), rest));
  const REAL k = amp_nearest_REAL(t, 1);
  amp_expect_between_REAL(x, SMALLEST, LARGEST, out);
  amp_expect_size_REAL(y, LIMIT, out);
  amp_expect_size_REAL(t, REACH, out);
  return amp_scaled_REAL(NAME_exp2_series(amp_rest_REAL(t, k, 1, 0)), k);
}
