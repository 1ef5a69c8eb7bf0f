/* x * y + z * t for all operands, from products of two words. The fused
   operators come here when an estimate of one word does not decide. */
#pragma once
#include "multiply.h"

struct amp_wide_NN {
  amp_u_NN high, low;
  amp_i32 exponent; /* The sum of the factors'. */
};

/* The top bit is left free for a carry. */
AMP_OP_INLINE struct amp_wide_NN amp_wide_product_NN(struct amp_unpacked_NN a,
                                                     struct amp_unpacked_NN b) {
  struct amp_wide_NN product;
  product.high = amp_high_NN(a.m >> 1, b.m);
  product.low = (a.m >> 1) * b.m;
  product.exponent = a.exponent + b.exponent;
  return product;
}

AMP_OP_INLINE struct amp_wide_NN amp_wide_shift_NN(struct amp_wide_NN w,
                                                   amp_u32 count) {
  if (count >= WORD_BITS) {
    w.low =
        amp_shift_sticky_NN(w.high, count - WORD_BITS) | (amp_u_NN)(w.low != 0);
    w.high = 0;
  } else if (count != 0) {
    amp_u32 rest = WORD_BITS - count;
    w.low = w.high << rest | w.low >> count | (amp_u_NN)(w.low << rest != 0);
    w.high >>= count;
  }
  return w;
}

AMP_OP_INLINE struct amp_wide_NN amp_wide_negate_NN(struct amp_wide_NN w) {
  w.high = ~w.high + (amp_u_NN)(w.low == 0);
  w.low = -w.low;
  return w;
}

AMP_OP_INLINE amp_u_NN amp_add_wide_NN(struct amp_wide_NN big, amp_u32 sign,
                                       struct amp_wide_NN little,
                                       amp_u32 other_sign) {
  int back = sign != other_sign;
  amp_u32 lowered = 0;
  if (big.exponent < little.exponent) {
    struct amp_wide_NN first = big;
    big = little, little = first, sign = other_sign;
  }
  little = amp_wide_shift_NN(little, (amp_u32)(big.exponent - little.exponent));
  if (back) {
    big.high -= little.high + (amp_u_NN)(big.low < little.low);
    big.low -= little.low;
    if (amp_top_bit_NN(big.high))
      big = amp_wide_negate_NN(big), sign ^= 0x80000000u;
  } else {
    big.low += little.low;
    big.high += little.high + (amp_u_NN)(big.low < little.low);
  }
  if (AMP_OP_RARE(big.high == 0)) {
    if (big.low == 0)
      return amp_zero_sum_NN(0, AMP_SIGN_NN);
    big.high = big.low, big.low = 0, big.exponent -= WORD_BITS;
  }
  big.high = amp_normalize_NN(big.high, &lowered, 1);
  big.high |= big.low >> 1 >> (WORD_BITS - 1 + lowered) |
              (amp_u_NN)(big.low << -lowered != 0);
  return amp_pack_NN(sign, big.exponent + (amp_i32)lowered - AMP_BIAS_NN + 2,
                     big.high);
}

/* For finite factors. */
AMP_OP_SHARED amp_u_NN amp_dp2_finite_NN(amp_u_NN x, amp_u_NN y, amp_u_NN z,
                                         amp_u_NN t) {
  struct amp_wide_NN p, q;
  if (AMP_OP_RARE(amp_field_NN(x) == 0 || amp_field_NN(y) == 0 ||
                  amp_field_NN(z) == 0 || amp_field_NN(t) == 0)) {
    int first_is_zero = amp_is_zero_NN(x) || amp_is_zero_NN(y);
    if (amp_is_zero_NN(z) || amp_is_zero_NN(t))
      return first_is_zero ? amp_zero_sum_NN(x ^ y, z ^ t)
                           : amp_mul_any_NN(x, y);
    if (first_is_zero)
      return amp_mul_any_NN(z, t);
    p = amp_wide_product_NN(amp_unpack_NN(x), amp_unpack_NN(y));
    q = amp_wide_product_NN(amp_unpack_NN(z), amp_unpack_NN(t));
  } else {
    p = amp_wide_product_NN(amp_unpack_normal_NN(x), amp_unpack_normal_NN(y));
    q = amp_wide_product_NN(amp_unpack_normal_NN(z), amp_unpack_normal_NN(t));
  }
  return amp_add_wide_NN(p, amp_sign_NN(x ^ y), q, amp_sign_NN(z ^ t));
}

/* Infinities and NaN come first and need no stack, since a program that has
   met one tends to compute with little else. */
AMP_OP_SHARED amp_u_NN amp_dp2_any_NN(amp_u_NN x, amp_u_NN y, amp_u_NN z,
                                      amp_u_NN t) {
  amp_u_NN first;
  if (amp_is_finite_NN(x) && amp_is_finite_NN(y))
    return amp_is_finite_NN(z) && amp_is_finite_NN(t)
               ? amp_dp2_finite_NN(x, y, z, t)
               : amp_infinite_product_NN(z, t);
  first = amp_infinite_product_NN(x, y);
  if (first == AMP_NAN_NN || (amp_is_finite_NN(z) && amp_is_finite_NN(t)))
    return first;
  return first == amp_infinite_product_NN(z, t) ? first : AMP_NAN_NN;
}
