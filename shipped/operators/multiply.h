/* Products. */
#pragma once
#include "format.h"

AMP_OP_INLINE int amp_is_zero_product_NN(amp_u_NN x, amp_u_NN y) {
  return (amp_is_zero_NN(x) && amp_is_finite_NN(y)) ||
         (amp_is_zero_NN(y) && amp_is_finite_NN(x));
}

/* Where a factor is infinite or NaN. */
AMP_OP_INLINE amp_u_NN amp_infinite_product_NN(amp_u_NN x, amp_u_NN y) {
  if (amp_is_nan_NN(x) || amp_is_nan_NN(y) || amp_is_zero_NN(x) ||
      amp_is_zero_NN(y))
    return AMP_NAN_NN;
  return ((x ^ y) & AMP_SIGN_NN) | AMP_INFINITY_NN;
}

AMP_OP_SHARED amp_u_NN amp_mul_any_NN(amp_u_NN x, amp_u_NN y) {
  amp_u_NN sign = (x ^ y) & AMP_SIGN_NN;
  struct amp_unpacked_NN a, b;
  if (!amp_is_finite_NN(x) || !amp_is_finite_NN(y))
    return amp_infinite_product_NN(x, y);
  if (amp_is_zero_NN(x) || amp_is_zero_NN(y))
    return sign;
  a = amp_unpack_NN(x);
  b = amp_unpack_NN(y);
  return amp_normalize_and_pack_NN(
      amp_head_NN(sign), a.exponent + b.exponent - AMP_BIAS_NN + 1,
      amp_high_NN(a.m, b.m) | (amp_u_NN)(a.m * b.m != 0));
}

/* m is the upper word of the significands' product. `base` is the sign and the
   exponent, less one, that the result has if that product is below 2. */
AMP_OP_INLINE struct amp_draft_NN amp_draft_product_NN(amp_u32 base,
                                                       amp_u_NN m) {
  return amp_top_bit_NN(m)
             ? amp_move_NN(base + AMP_PLACED_NN(1), m, AMP_SPARE_NN)
             : amp_move_NN(base, m, AMP_SPARE_NN - 1);
}

AMP_OP_INLINE amp_u_NN amp_full_product_NN(amp_u32 base, amp_u_NN a,
                                           amp_u_NN b) {
  struct amp_draft_NN draft = amp_draft_product_NN(base, amp_high_NN(a, b));
  if (AMP_OP_RARE(draft.rest == 0))
    return amp_settle_NN(draft, amp_opaque_NN(a) * b != 0, 0);
  return amp_settle_NN(draft, 1, 0);
}

AMP_OP_SHARED amp_u_NN amp_close_product_NN(amp_u_NN a, amp_u_NN b,
                                            amp_u32 base) {
  return amp_full_product_NN(base, a, b);
}

/* Of normal numbers. In two registers a rough product mostly decides. */
AMP_OP_INLINE amp_u_NN amp_round_product_NN(amp_u32 base, amp_u_NN x,
                                            amp_u_NN y) {
  amp_u_NN a = amp_significand_NN(x), b = amp_significand_NN(y);
  struct amp_draft_NN draft;
  if (WORD_BITS <= 32)
    return amp_full_product_NN(base, a, b);
  draft = amp_draft_product_NN(base, amp_rough_high_NN(a, b));
  /* The true rest may be 2 more, in the coarser of the two scales. */
  if (AMP_OP_RARE(draft.rest + (2u << (33 - AMP_SPARE_NN)) <=
                  2u << (33 - AMP_SPARE_NN)))
    return amp_close_product_NN(a, b, base);
  return amp_settle_NN(draft, 1, 0);
}

/* x * y */
AMP_OP_INLINE REAL amp_mul_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  amp_u32 a_field = amp_field_NN(a), b_field = amp_field_NN(b);
  amp_u32 base = a_field + b_field - AMP_FIELD_NN(AMP_BIAS_NN + 1);
  amp_u_NN result;
  if (AMP_OP_RARE(!amp_is_normal_NN(a_field) || !amp_is_normal_NN(b_field) ||
                  !amp_within_NN(base, 0, AMP_MAX_EXPONENT_NN - 2)))
    result = amp_is_zero_product_NN(a, b) ? (a ^ b) & AMP_SIGN_NN
                                          : amp_mul_any_NN(a, b);
  else
    result = amp_round_product_NN(amp_place_field_NN(base) + amp_sign_NN(a ^ b),
                                  a, b);
  return amp_real_NN(result);
}

/* x * x. If the result is normal, so is x. */
AMP_OP_INLINE REAL amp_square_SFX(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  amp_u32 base = 2 * amp_field_NN(a) - AMP_FIELD_NN(AMP_BIAS_NN + 1);
  if (AMP_OP_RARE(!amp_within_NN(base, 0, AMP_MAX_EXPONENT_NN - 2)))
    return amp_real_NN(amp_is_zero_NN(a) ? (amp_u_NN)0 : amp_mul_any_NN(a, a));
  return amp_real_NN(amp_round_product_NN(amp_place_field_NN(base), a, a));
}
