#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  return FIRST_lane(x, 1, out);
}
