#include "pow.h"

AMP_MATH_INLINE REAL NAME(REAL x, REAL y) {
  amp_misses out = {0, 0};
  const REAL result = NAME_lane(x, y, &out);
  return __builtin_expect(amp_missed(out), 0) ? OF_LIBM : result;
}
