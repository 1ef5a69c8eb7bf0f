/* Sums of products, rounded once. They keep the upper word of each product.
   That decides the rounding unless the sum is next to a midpoint or most of it
   cancels, which happens in a few cases of a hundred. */
#pragma once
#include "exact.h"

struct amp_product_NN {
  amp_u_NN a, b, high; /* The factors' significands, and their upper word. */
  amp_u32 fields;      /* Their sum; 0 for a product that is 0. */
};

/* Takes the factors for normal. */
AMP_OP_INLINE struct amp_product_NN amp_multiply_NN(amp_u_NN x, amp_u_NN y) {
  struct amp_product_NN product;
  product.a = amp_significand_NN(x);
  product.b = amp_significand_NN(y);
  product.high = amp_high_NN(product.a, product.b);
  product.fields = amp_field_NN(x) + amp_field_NN(y);
  return product;
}

/* Makes the product right if it is 0; fails if it is still not. */
AMP_OP_INLINE int amp_check_product_NN(amp_u_NN x, amp_u_NN y,
                                       struct amp_product_NN *product) {
  if (AMP_OP_RARE(!amp_is_normal_NN(amp_field_NN(x)) ||
                  !amp_is_normal_NN(amp_field_NN(y)))) {
    if (!amp_is_zero_product_NN(x, y))
      return 0;
    product->fields = 0;
  }
  return 1;
}

/* Rounds a number in (m - unit, m + 2 * unit), if all of them round alike. */
AMP_OP_INLINE int amp_decide_NN(amp_u32 base, amp_u_NN m, int guard,
                                amp_u32 unit, amp_u_NN *result) {
  const amp_u32 place = (amp_u32)1 << guard;
  m += (amp_u_NN)((AMP_OP_DIRECTED ? 0 : place / 2) + unit);
  *result = amp_from_head_NN(base) + (m >> guard) +
            (amp_u_NN)amp_op_away((amp_i32)base < 0);
  return !AMP_OP_RARE(((amp_u32)m & (place - 2 * unit)) == 0);
}

/* The same where m is below a half of the word's range. `base` is the sign and
   the field, less one, that the result would have with the top bit set. The
   common places of the leading bit have their own code, and need no shift. */
AMP_OP_INLINE int amp_decide_small_NN(amp_u32 base, amp_u_NN m,
                                      amp_u_NN *result) {
  amp_u32 unit = 1;
  if (amp_head_NN(m) >> 30 != 0)
    return amp_decide_NN(base - AMP_FIELD_NN(1), m, AMP_SPARE_NN - 1, 1,
                         result);
  base -= AMP_FIELD_NN(2);
  if (amp_head_NN(m) >> 29 != 0)
    return amp_decide_NN(base, m, AMP_SPARE_NN - 2, 1, result);
  if (AMP_OP_RARE(amp_head_NN(m) >> (33 - AMP_SPARE_NN) == 0))
    return 0;
  do
    m <<= 1, unit <<= 1, base -= AMP_FIELD_NN(1);
  while (amp_head_NN(m) >> 29 == 0);
  return amp_decide_NN(base, m, AMP_SPARE_NN - 2, unit, result);
}

/* Adds `little` to half the product's upper word, or takes it `back`. */
AMP_OP_INLINE int amp_combine_NN(amp_u32 sign, amp_u32 fields, amp_u_NN high,
                                 amp_u_NN little, int back, amp_u_NN *result) {
  amp_u32 base = sign + fields - AMP_FIELD_NN(AMP_BIAS_NN - 1);
  amp_u_NN m = high >> 1;
  if (AMP_OP_RARE(!amp_within_NN(fields, AMP_BIAS_NN + AMP_SPARE_NN,
                                 AMP_BIAS_NN + AMP_MAX_EXPONENT_NN - 2)))
    return 0;
  if (back) {
    m -= little;
    if (amp_top_bit_NN(m))
      m = -m, base ^= 0x80000000u;
  } else {
    m += little;
    if (amp_top_bit_NN(m))
      return amp_decide_NN(base, m, AMP_SPARE_NN, 1, result);
  }
  return amp_decide_small_NN(base, m, result);
}

/* m shifted by a difference of fields. */
AMP_OP_INLINE amp_u_NN amp_align_NN(amp_u_NN m, amp_u32 gap) {
  amp_u32 count = gap >> AMP_FIELD_SHIFT_NN;
  return AMP_OP_RARE(count >= WORD_BITS) ? (amp_u_NN)0 : m >> count;
}

/* The product, with the sign of `sign`, plus z. Where z is the larger, as it
   mostly is in a running sum, it is moved as in an addition. */
AMP_OP_INLINE int amp_accumulate_NN(struct amp_product_NN p, amp_u_NN sign,
                                    amp_u_NN z, amp_u32 z_field, int back,
                                    amp_u_NN *result) {
  amp_u32 level = z_field + AMP_FIELD_NN(AMP_BIAS_NN - 2);
  amp_u32 shift = (level - p.fields) >> AMP_FIELD_SHIFT_NN;
  amp_u_NN little = 0;
  if (AMP_OP_RARE(
          !amp_within_NN(z_field, AMP_SPARE_NN + 2, AMP_MAX_EXPONENT_NN - 1))) {
    if (!amp_is_zero_NN(z))
      return 0;
    if (p.fields == 0)
      return *result = amp_zero_sum_NN(sign, z), 1;
  } else if (shift < WORD_BITS) {
    amp_u_NN m = p.high >> shift;
    struct amp_draft_NN draft;
    if (!back)
      draft = amp_grow_NN(z, m);
    else if (AMP_OP_RARE(!amp_shrink_NN(z, m, &draft)))
      return amp_decide_small_NN(amp_binade_NN(z) - AMP_FIELD_NN(2),
                                 amp_fraction_NN(z) - m, result);
    *result =
        amp_settle_NN(draft, m << shift != p.high || p.a * p.b != 0, back);
    return 1;
  } else if (level > p.fields) {
    return *result = amp_nudge_NN(z, p.fields != 0, back), 1;
  } else {
    little = amp_align_NN(amp_significand_NN(z), p.fields - level);
  }
  return amp_combine_NN(amp_sign_NN(sign), p.fields, p.high, little, back,
                        result);
}

/* x * y + z */
AMP_OP_INLINE REAL amp_fma_SFX(REAL x, REAL y, REAL z) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y), c = amp_bits_NN(z), result;
  struct amp_product_NN p = amp_multiply_NN(a, b);
  if (AMP_OP_RARE(!amp_check_product_NN(a, b, &p) ||
                  !amp_accumulate_NN(p, a ^ b, c, amp_field_NN(c),
                                     amp_top_bit_NN(a ^ b ^ c), &result)))
    result = amp_dp2_any_NN(a, b, c, AMP_ONE_NN);
  return amp_real_NN(result);
}

/* x * x + z, fast if z is not negative. To nearest x needs no test: the square
   of a subnormal number is as good as 0, and that of an infinite one is out of
   range. */
AMP_OP_INLINE REAL amp_fsa_SFX(REAL x, REAL z) {
  amp_u_NN a = amp_bits_NN(x), c = amp_bits_NN(z), result;
  struct amp_product_NN p = amp_multiply_NN(a, a);
  if (AMP_OP_RARE((AMP_OP_DIRECTED && !amp_check_product_NN(a, a, &p)) ||
                  !amp_accumulate_NN(p, 0, c, amp_binade_NN(c), 0, &result)))
    result = amp_dp2_any_NN(a, a, c, AMP_ONE_NN);
  return amp_real_NN(result);
}

/* The sum of two products, with the signs of `p_sign` and `q_sign`. One that is
   0 is shifted out. */
AMP_OP_INLINE int amp_add_products_NN(struct amp_product_NN p, amp_u_NN p_sign,
                                      struct amp_product_NN q, amp_u_NN q_sign,
                                      amp_u_NN *result) {
  int back = amp_top_bit_NN(p_sign ^ q_sign);
  amp_u_NN little;
  if (p.fields >= q.fields) {
    little = amp_align_NN(q.high >> 1, p.fields - q.fields);
  } else {
    little = amp_align_NN(p.high >> 1, q.fields - p.fields);
    p = q, p_sign = q_sign;
  }
  if (amp_combine_NN(amp_sign_NN(p_sign), p.fields, p.high, little, back,
                     result))
    return 1;
  *result = amp_zero_sum_NN(p_sign, back ? ~p_sign : p_sign);
  return p.fields == 0;
}

/* x * y + z * t */
AMP_OP_INLINE REAL amp_dp2_SFX(REAL x, REAL y, REAL z, REAL t) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  amp_u_NN c = amp_bits_NN(z), d = amp_bits_NN(t), result;
  struct amp_product_NN p = amp_multiply_NN(a, b), q = amp_multiply_NN(c, d);
  if (AMP_OP_RARE(!amp_check_product_NN(a, b, &p) ||
                  !amp_check_product_NN(c, d, &q) ||
                  !amp_add_products_NN(p, a ^ b, q, c ^ d, &result)))
    result = amp_dp2_any_NN(a, b, c, d);
  return amp_real_NN(result);
}

/* x * x + y * y. To nearest the operands need no test, as in x * x + z. */
AMP_OP_INLINE REAL amp_sos_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y), result;
  struct amp_product_NN p = amp_multiply_NN(a, a), q = amp_multiply_NN(b, b);
  if (AMP_OP_RARE((AMP_OP_DIRECTED && !(amp_check_product_NN(a, a, &p) &&
                                        amp_check_product_NN(b, b, &q))) ||
                  !amp_add_products_NN(p, 0, q, 0, &result)))
    result = amp_dp2_any_NN(a, a, b, b);
  return amp_real_NN(result);
}
