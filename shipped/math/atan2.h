#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, REAL y, amp_misses *out) {
  const WORD up = amp_size_REAL(x), across = amp_size_REAL(y);
  const WORD steep = amp_mask_REAL(across - up);
  const WORD left = amp_mask_REAL(amp_bits_REAL(y));
  const REAL larger = amp_as_REAL(amp_greater_REAL(up, across));
  const REAL part =
      NAME_series(amp_as_REAL(amp_lesser_REAL(up, across)) / larger);
  const REAL acute = __builtin_fabsSUFFIX(
      amp_minus_REAL(amp_as_REAL(steep & amp_bits_REAL(HIGH / 2)), part));
  amp_expect_between_REAL(larger, SMALLEST, LIMIT, out);
  return __builtin_copysignSUFFIX(
      amp_minus_REAL(amp_as_REAL(left & amp_bits_REAL(HIGH)), acute), x);
}
