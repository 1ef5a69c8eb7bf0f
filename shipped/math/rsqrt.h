#include "bits.h"

/* Halving the bits gives a guess whose square times x lies between 3/4 and
   27/32. The series mends it. */
AMP_MATH_INLINE REAL NAME_over_root(REAL top, REAL x) {
  const WORD one = amp_bits_REAL(1);
  const REAL guess = amp_as_REAL(one + one / 2 - ((WORD)1 << (MANTISSA - 2)) -
                                 (amp_bits_REAL(x) >> 1));
  return amp_settled_REAL(top * guess) *
         NAME_series(amp_mad_REAL(amp_settled_REAL(x * guess), guess, -HIGH));
}
