#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  REAL exponent;
  const REAL rest = NAME_series(amp_split_REAL(x, &exponent));
  amp_expect_between_REAL(x, SMALLEST, LARGEST, out);
  return amp_mad_REAL(exponent, HIGH * amp_unit_REAL(), rest);
}
