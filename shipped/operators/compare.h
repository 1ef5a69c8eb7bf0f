/* Comparisons. Encodings are in the order of the magnitudes, with NaN last. */
#pragma once
#include "format.h"

/* x < y */
AMP_OP_INLINE int amp_lt_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  if (!amp_top_bit_NN(a | b))
    return a < b && b <= AMP_INFINITY_NN;
  return a > b && !amp_is_nan_NN(a) && !amp_is_nan_NN(b) &&
         !amp_is_zero_NN(a | b);
}

/* x <= y */
AMP_OP_INLINE int amp_le_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  if (!amp_top_bit_NN(a | b))
    return a <= b && b <= AMP_INFINITY_NN;
  return a >= b ? !amp_is_nan_NN(a) && !amp_is_nan_NN(b)
                : amp_is_zero_NN(a | b);
}

/* x > y */
AMP_OP_INLINE int amp_gt_SFX(REAL x, REAL y) { return amp_lt_SFX(y, x); }

/* x >= y */
AMP_OP_INLINE int amp_ge_SFX(REAL x, REAL y) { return amp_le_SFX(y, x); }

/* x == y */
AMP_OP_INLINE int amp_eq_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  return a == b ? !amp_is_nan_NN(a) : amp_is_zero_NN(a | b);
}

/* x != y */
AMP_OP_INLINE int amp_ne_SFX(REAL x, REAL y) { return !amp_eq_SFX(x, y); }
