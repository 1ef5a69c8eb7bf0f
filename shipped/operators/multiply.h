/* Products. */
#pragma once
#include "format.h"

AMP_OP_INLINE int amp_is_zero_product_NN(amp_u_NN x, amp_u_NN y) {
  return (amp_is_zero_NN(x) && amp_is_finite_NN(y)) ||
         (amp_is_zero_NN(y) && amp_is_finite_NN(x));
}

AMP_OP_SHARED amp_u_NN amp_mul_any_NN(amp_u_NN x, amp_u_NN y) {
  amp_u_NN sign = (x ^ y) & AMP_SIGN_NN;
  int has_zero = amp_is_zero_NN(x) || amp_is_zero_NN(y);
  struct amp_unpacked_NN a, b;
  if (!amp_is_finite_NN(x) || !amp_is_finite_NN(y))
    return has_zero || amp_is_nan_NN(x) || amp_is_nan_NN(y)
               ? AMP_NAN_NN
               : sign | AMP_INFINITY_NN;
  if (has_zero)
    return sign;
  a = amp_unpack_NN(x);
  b = amp_unpack_NN(y);
  return amp_normalize_and_pack_NN(
      amp_head_NN(sign), a.exponent + b.exponent - AMP_BIAS_NN + 1,
      amp_high_NN(a.m, b.m) | (amp_u_NN)(a.m * b.m != 0));
}

/* Rounds the product of two significands. `base` is the sign and the field,
   less one, that it has if it is below 2. */
AMP_OP_INLINE amp_u_NN amp_round_product_NN(amp_u32 base, amp_u_NN a,
                                            amp_u_NN b) {
  amp_u_NN m = amp_high_NN(a, b);
  struct amp_draft_NN draft =
      amp_top_bit_NN(m)
          ? amp_move_NN(amp_from_head_NN(base + AMP_FIELD_NN(1)), m,
                        AMP_SPARE_NN, 0)
          : amp_move_NN(amp_from_head_NN(base), m, AMP_SPARE_NN - 1, 0);
  return amp_settle_NN(draft, a * b != 0, 0);
}

/* x * y */
AMP_OP_INLINE REAL amp_mul_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  amp_u32 a_field = amp_field_NN(a), b_field = amp_field_NN(b);
  amp_u32 base = a_field + b_field - AMP_FIELD_NN(AMP_BIAS_NN + 1);
  if (AMP_OP_RARE(!amp_is_normal_NN(a_field) || !amp_is_normal_NN(b_field) ||
                  !amp_within_NN(base, 0, AMP_MAX_EXPONENT_NN - 2)))
    return amp_real_NN(amp_is_zero_product_NN(a, b) ? (a ^ b) & AMP_SIGN_NN
                                                    : amp_mul_any_NN(a, b));
  return amp_real_NN(amp_round_product_NN(
      base + amp_sign_NN(a ^ b), amp_significand_NN(a), amp_significand_NN(b)));
}

/* x * x. If the result is normal, so is x. */
AMP_OP_INLINE REAL amp_square_SFX(REAL x) {
  amp_u_NN a = amp_bits_NN(x), m = amp_significand_NN(a);
  amp_u32 base = 2 * amp_field_NN(a) - AMP_FIELD_NN(AMP_BIAS_NN + 1);
  if (AMP_OP_RARE(!amp_within_NN(base, 0, AMP_MAX_EXPONENT_NN - 2)))
    return amp_real_NN(amp_is_zero_NN(a) ? (amp_u_NN)0 : amp_mul_any_NN(a, a));
  return amp_real_NN(amp_round_product_NN(base, m, m));
}
