/* Quotients and square roots. Neither is ever a tie among normal numbers. */
#pragma once
#include "estimates.h"
#include "format.h"

/* A result with one bit more than the precision, and what it leaves. */
struct amp_digits_NN {
  amp_u_NN value, remainder;
};

/* Appends `count` bits, at most 24. The remainder stays below 2 * divisor. */
AMP_OP_INLINE void amp_more_digits_NN(struct amp_digits_NN *q, amp_u_NN divisor,
                                      amp_u32 reciprocal, int count) {
  amp_u32 top = amp_head_NN(q->remainder << (AMP_SPARE_NN - 1));
  amp_u_NN digit = (amp_u_NN)(amp_high32(top, reciprocal) >> (30 - count));
  q->value = (q->value << count) + digit;
  q->remainder = (q->remainder << count) - digit * divisor;
}

/* Of two significands; twice that if a < b. */
AMP_OP_INLINE struct amp_digits_NN amp_quotient_NN(amp_u_NN a, amp_u_NN b) {
  amp_u32 reciprocal = amp_op_reciprocal(amp_head_NN(b));
  amp_u_NN divisor = b >> AMP_SPARE_NN;
  struct amp_digits_NN q = {0, a >> AMP_SPARE_NN};
  if (a < b)
    q.remainder <<= 1;
  amp_more_digits_NN(&q, divisor, reciprocal, (AMP_PRECISION_NN - 1) % 24 + 1);
  if (AMP_PRECISION_NN > 24)
    amp_more_digits_NN(&q, divisor, reciprocal, 24);
  if (AMP_PRECISION_NN > 48)
    amp_more_digits_NN(&q, divisor, reciprocal, 24);
  if (q.remainder >= divisor)
    q.value += 1, q.remainder -= divisor;
  return q;
}

AMP_OP_INLINE amp_u_NN amp_round_digits_NN(amp_u32 base,
                                           struct amp_digits_NN digits) {
  return amp_round_NN(base, digits.value, 1,
                      !AMP_OP_DIRECTED || digits.remainder != 0);
}

AMP_OP_SHARED amp_u_NN amp_div_any_NN(amp_u_NN x, amp_u_NN y) {
  amp_u_NN sign = (x ^ y) & AMP_SIGN_NN;
  struct amp_unpacked_NN a, b;
  struct amp_digits_NN q;
  if (amp_is_nan_NN(x) || amp_is_nan_NN(y))
    return AMP_NAN_NN;
  if (!amp_is_finite_NN(x) || amp_is_zero_NN(y))
    return x << 1 == y << 1 ? AMP_NAN_NN : sign | AMP_INFINITY_NN;
  if (!amp_is_finite_NN(y) || amp_is_zero_NN(x))
    return sign;
  a = amp_unpack_NN(x);
  b = amp_unpack_NN(y);
  q = amp_quotient_NN(a.m, b.m);
  return amp_pack_NN(
      amp_head_NN(sign), a.exponent - b.exponent + AMP_BIAS_NN - (a.m < b.m),
      q.value << (AMP_SPARE_NN - 1) | (amp_u_NN)(q.remainder != 0));
}

/* x / y */
AMP_OP_INLINE REAL amp_div_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  amp_u_NN a_m = amp_significand_NN(a), b_m = amp_significand_NN(b);
  amp_u32 a_field = amp_field_NN(a), b_field = amp_field_NN(b);
  amp_u32 base = a_field - b_field + AMP_FIELD_NN(AMP_BIAS_NN - 1);
  if (AMP_OP_RARE(!amp_is_normal_NN(a_field) || !amp_is_normal_NN(b_field) ||
                  !amp_within_NN(base, 1, AMP_MAX_EXPONENT_NN - 1)))
    return amp_real_NN(amp_is_zero_NN(a) && amp_is_normal_NN(b_field)
                           ? (a ^ b) & AMP_SIGN_NN
                           : amp_div_any_NN(a, b));
  if (a_m < b_m)
    base -= AMP_FIELD_NN(1);
  return amp_real_NN(
      amp_round_digits_NN(amp_place_field_NN(base) + amp_sign_NN(a ^ b),
                          amp_quotient_NN(a_m, b_m)));
}

/* The root of a positive number with this significand and biased exponent. */
AMP_OP_INLINE amp_u_NN amp_root_NN(amp_u_NN m, amp_i32 exponent) {
  amp_u_NN a = exponent & 1 ? m >> 1 : m; /* In [1, 4), with two whole bits. */
  amp_u32 inverse = amp_op_inverse_root(amp_head_NN(a));
  amp_u32 estimate = amp_high32(amp_head_NN(a), inverse);
  amp_u64 root = (amp_u64)estimate << 32;
  struct amp_digits_NN r;
  if (AMP_PRECISION_NN > 24) {
    amp_u64 left =
        ((amp_u64)a << (64 - WORD_BITS) >> 2) - amp_op_wide(estimate, estimate);
    root += amp_op_wide((amp_u32)(left >> 6), inverse) >> 25;
  }
  r.value = (amp_u_NN)(root >> (62 - AMP_PRECISION_NN));
  r.remainder =
      (a >> (AMP_SPARE_NN - 1) << (AMP_PRECISION_NN + 1)) - r.value * r.value;
  while (r.remainder > r.value << 1)
    r.remainder -= (r.value << 1) + 1, r.value += 1;
  return amp_round_digits_NN(
      AMP_PLACED_NN((amp_u32)(exponent + AMP_BIAS_NN - 2) >> 1), r);
}

AMP_OP_SHARED amp_u_NN amp_sqrt_any_NN(amp_u_NN x) {
  struct amp_unpacked_NN a;
  if (x >= AMP_INFINITY_NN)
    return x == AMP_INFINITY_NN ? x : AMP_NAN_NN;
  a = amp_unpack_NN(x);
  return amp_root_NN(a.m, a.exponent);
}

AMP_OP_INLINE REAL amp_sqrt_SFX(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  amp_u32 exponent = amp_head_NN(a) >> AMP_PLACE_NN;
  if (AMP_OP_RARE(exponent - 1 >= AMP_MAX_EXPONENT_NN))
    return amp_real_NN(amp_is_zero_NN(a) ? a : amp_sqrt_any_NN(a));
  return amp_real_NN(amp_root_NN(amp_significand_NN(a), (amp_i32)exponent));
}
