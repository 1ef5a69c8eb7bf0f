#include "rsqrt.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const WORD bits = amp_bits_REAL(x);
  out->in_REAL |= bits | (amp_bits_REAL(LIMIT) - bits) |
                  ((bits - amp_bits_REAL(LEAST)) & (0 - bits));
  return NAME_over_root(amp_power_REAL(x, EXPONENT), x);
}
