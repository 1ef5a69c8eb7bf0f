#include "rsqrt.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  amp_expect_between_REAL(x, LEAST, LIMIT, out);
  return amp_power_REAL(NAME_over_root(1, x), EXPONENT);
}
