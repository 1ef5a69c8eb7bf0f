#include "bits.h"

/* 1 - 2^t, for t <= 0. */
AMP_MATH_INLINE REAL NAME_rise(REAL t) {
  const REAL k = amp_nearest_REAL(t, 1), whole = amp_scaled_REAL(1, k);
  return amp_mad_REAL(-whole, NAME_exp2_series(amp_rest_REAL(t, k, 1, 0)),
                      amp_minus_REAL(1, whole));
}
