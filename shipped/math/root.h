#include "rsqrt.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const WORD bits = amp_bits_REAL(x);
  out->in_REAL |= bits | (amp_bits_REAL(LIMIT) - bits) |
                  ((bits - amp_bits_REAL(LEAST)) & (0 - bits));
  return amp_power_REAL(x, EXPONENT) * NAME_rsqrt(x);
}
