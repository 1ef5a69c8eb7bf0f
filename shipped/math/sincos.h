#include "bits.h"

/* The compiler shares the reduction between the two. */
AMP_MATH_INLINE void NAME_lane(REAL x, REAL *sine, REAL *cosine,
                               amp_misses *out) {
  *sine = FIRST_lane(x, out);
  *cosine = SECOND_lane(x, out);
}

AMP_MATH_INLINE void NAME(REAL x, REAL *sine, REAL *cosine) {
  amp_misses out = {0, 0};
  NAME_lane(x, sine, cosine, &out);
  if (__builtin_expect(amp_missed(out), 0)) {
    *sine = __builtin_sinSUFFIX(x);
    *cosine = __builtin_cosSUFFIX(x);
  }
}
