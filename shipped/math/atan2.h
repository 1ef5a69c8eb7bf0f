#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, REAL y, amp_misses *out) {
  const WORD up = amp_size_REAL(x), across = amp_size_REAL(y);
  const WORD steep = amp_mask_REAL(across - up);
  const WORD left = amp_mask_REAL(amp_bits_REAL(y));
  const WORD lesser = amp_lesser_REAL(up, across);
  const REAL larger = amp_as_REAL(up ^ across ^ lesser);
  const REAL part = NAME_series(amp_as_REAL(lesser) / larger);
  const WORD axis =
      (steep & amp_bits_REAL(HIGH / 2)) | (~steep & left & amp_bits_REAL(HIGH));
  amp_expect_between_REAL(larger, SMALLEST, LIMIT, out);
  return __builtin_copysignSUFFIX(
      amp_as_REAL(axis) +
          amp_as_REAL(amp_bits_REAL(part) ^ (steep ^ left) << TOP),
      x);
}
