#include "rise.h"

/* The series gives log2(1 - erf). */
AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL m = NAME_rise(NAME_series(amp_at_most_REAL(x, LIMIT)));
  amp_expect_size_REAL(x, LARGEST, out);
  return amp_with_sign_REAL(m, x);
}
