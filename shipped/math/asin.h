#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  return FIRST_lane(x, SECOND_lane(amp_other_square_REAL(x), out), out);
}
