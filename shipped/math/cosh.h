#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  const REAL e = FIRST_lane(x, out);
  return (e + 1 / e) / 2;
}
