#include "exp2m1.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL m = NAME_exp2m1(amp_at_most_REAL(x, LIMIT) * -INVERSE);
  amp_expect_size_REAL(x, LARGEST, out);
  return __builtin_copysignSUFFIX(m / (2 + m), x);
}
