/* Products with a power of two. */
#pragma once
#include "format.h"

AMP_OP_SHARED amp_u_NN amp_scale_any_NN(amp_u_NN x, int n) {
  const int beyond_all = 4 * AMP_MAX_EXPONENT_NN;
  struct amp_unpacked_NN a;
  if (!amp_is_finite_NN(x))
    return amp_is_nan_NN(x) ? AMP_NAN_NN : x;
  a = amp_unpack_NN(x);
  n = n > beyond_all ? beyond_all : n < -beyond_all ? -beyond_all : n;
  return amp_pack_NN(amp_sign_NN(x), a.exponent + n, a.m);
}

/* `stays_normal` holds of x and of the result. */
AMP_OP_INLINE REAL amp_scale_NN(amp_u_NN x, int n, int stays_normal) {
  if (AMP_OP_RARE(!stays_normal))
    return amp_real_NN(amp_is_zero_NN(x) ? x : amp_scale_any_NN(x, n));
  return amp_real_NN(x + amp_from_head_NN(AMP_PLACED_NN(n)));
}

/* 2 * x */
AMP_OP_INLINE REAL amp_mul2_SFX(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  return amp_scale_NN(
      a, 1, amp_within_NN(amp_field_NN(a), 1, AMP_MAX_EXPONENT_NN - 1));
}

/* x / 2 */
AMP_OP_INLINE REAL amp_div2_SFX(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  return amp_scale_NN(a, -1,
                      amp_within_NN(amp_field_NN(a), 2, AMP_MAX_EXPONENT_NN));
}

/* x * 2^n */
AMP_OP_INLINE REAL amp_scaleb_SFX(REAL x, int n) {
  amp_u_NN a = amp_bits_NN(x);
  amp_u32 below = amp_exponent_NN(a) - 1;
  return amp_scale_NN(a, n,
                      below < AMP_MAX_EXPONENT_NN &&
                          below + (amp_u32)n < AMP_MAX_EXPONENT_NN);
}
