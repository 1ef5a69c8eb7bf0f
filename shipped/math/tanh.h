#include "rise.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL m = NAME_rise(amp_at_most_REAL(x, LIMIT) * -INVERSE);
  amp_expect_size_REAL(x, LARGEST, out);
  return amp_with_sign_REAL(m / (2 - m), x);
}
