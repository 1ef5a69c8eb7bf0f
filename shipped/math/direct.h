#include "bits.h"

AMP_MATH_INLINE REAL NAME_lane(REAL x, amp_misses *out) {
  amp_expect_size_REAL(x, LIMIT, out);
  return NAME_series(x);
}
