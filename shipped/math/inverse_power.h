#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  amp_expect_between_REAL(__builtin_fabsSUFFIX(x), LEAST, LIMIT, out);
  return 1 / amp_power_REAL(x, EXPONENT);
}
