/* Sums of products, rounded once. They keep the upper word of each product.
   That decides the rounding unless the sum is next to a midpoint or most of it
   cancels, which happens in one or two cases of a hundred. */
#pragma once
#include "add.h"
#include "exact.h"

struct amp_product_NN {
  amp_u_NN high;  /* The upper word of the significands' product. */
  amp_u32 fields; /* Their sum; 0 for a product that is 0. */
};

/* Takes the factors for normal. */
AMP_OP_INLINE struct amp_product_NN amp_normal_product_NN(amp_u_NN x,
                                                          amp_u_NN y) {
  struct amp_product_NN product = {
      amp_high_NN(amp_significand_NN(x), amp_significand_NN(y)),
      amp_field_NN(x) + amp_field_NN(y)};
  return product;
}

/* Fails unless the factors are normal or the product is 0. */
AMP_OP_INLINE int amp_multiply_NN(amp_u_NN x, amp_u_NN y,
                                  struct amp_product_NN *product) {
  amp_u32 x_field = amp_field_NN(x), y_field = amp_field_NN(y);
  if (AMP_OP_RARE(!amp_is_normal_NN(x_field) || !amp_is_normal_NN(y_field))) {
    if (!amp_is_zero_product_NN(x, y))
      return 0;
    product->high = 0, product->fields = 0;
  } else {
    *product = amp_normal_product_NN(x, y);
  }
  return 1;
}

/* To nearest x needs no test: the square of a subnormal number is as good as 0,
   and that of an infinite one is out of range. */
AMP_OP_INLINE int amp_multiply_self_NN(amp_u_NN x,
                                       struct amp_product_NN *product) {
  if (AMP_OP_DIRECTED)
    return amp_multiply_NN(x, x, product);
  *product = amp_normal_product_NN(x, x);
  return 1;
}

/* Moves `base` by a number in (m - unit, m + 2 * unit) over 2^guard, if all of
   them round alike. With `wraps`, m counts as negative. */
AMP_OP_INLINE int amp_decide_NN(amp_u32 base, amp_u_NN m, int guard,
                                amp_u32 unit, int wraps, amp_u_NN *result) {
  const amp_u32 place = (amp_u32)1 << guard;
  m += (amp_u_NN)((AMP_OP_DIRECTED ? 0 : place / 2) + unit);
  if (AMP_OP_RARE(((amp_u32)m & (place - 2 * unit)) == 0))
    return 0;
  m = amp_add_head_NN(wraps ? (amp_u_NN)((amp_i_NN)m >> guard) : m >> guard,
                      base);
  *result = m + (amp_u_NN)amp_op_away(amp_top_bit_NN(m));
  return 1;
}

/* The terms of a sum, both in the scale of a product with these fields. */
struct amp_aligned_NN {
  amp_u_NN big, little;
  amp_u32 fields;
  amp_u32 sign; /* Of the big one; only its top bit counts. */
};

/* Adds the little term, or takes it `back`. The three common places of the
   leading bit have their own code, and need no shift. It fails for a big term
   so small that a subnormal number is not shifted out. */
AMP_OP_INLINE int amp_combine_NN(struct amp_aligned_NN terms, int back,
                                 amp_u_NN *result) {
  const int least = WORD_BITS - 1;
  amp_u32 field = terms.fields - AMP_FIELD_NN(AMP_BIAS_NN + 1 + least);
  amp_u32 base = (terms.sign & 0x80000000u) + amp_place_field_NN(field);
  amp_u32 unit = 1;
  amp_u_NN m;
  if (AMP_OP_RARE(!amp_within_NN(field, 0, AMP_MAX_EXPONENT_NN - 3 - least)))
    return 0;
  if (!back) {
    m = terms.big + terms.little;
    if (m < terms.little)
      return amp_decide_NN(base + AMP_PLACED_NN(least + 3), m, AMP_SPARE_NN + 1,
                           1, 0, result);
  } else if (terms.big >= terms.little) {
    m = terms.big - terms.little;
  } else {
    m = terms.little - terms.big, base ^= 0x80000000u;
  }
  if (amp_top_bit_NN(m))
    return amp_decide_NN(base + AMP_PLACED_NN(least + 3), m, AMP_SPARE_NN, 1, 1,
                         result);
  base += AMP_PLACED_NN(least);
  if (!back || amp_head_NN(m) >> 30 != 0)
    return amp_decide_NN(base, m, AMP_SPARE_NN - 1, 1, 0, result);
  if (AMP_OP_RARE(amp_head_NN(m) >> (33 - AMP_SPARE_NN) == 0))
    return 0;
  do
    m <<= 1, unit <<= 1, base -= AMP_PLACED_NN(1);
  while (amp_head_NN(m) >> 30 == 0);
  return amp_decide_NN(base, m, AMP_SPARE_NN - 1, unit, 0, result);
}

/* How far a term must be shifted; huge if it is the larger. */
AMP_OP_INLINE amp_u32 amp_gap_NN(amp_u32 big_fields, amp_u32 little_fields) {
  return (big_fields - little_fields) >> AMP_FIELD_SHIFT_NN;
}

/* What brings a product to the scale of z's fraction. */
AMP_OP_INLINE amp_u32 amp_shift_below_NN(amp_u32 z_field, amp_u32 fields) {
  return amp_gap_NN(z_field + AMP_FIELD_NN(AMP_BIAS_NN - 2), fields);
}

/* Settles z moved by x * y, where the bits that were kept do not. That is
   common with factors such as 0.5. */
AMP_OP_SHARED amp_u_NN amp_settle_product_NN(amp_u_NN x, amp_u_NN y, amp_u_NN z,
                                             amp_u_NN bits) {
  struct amp_product_NN p = amp_normal_product_NN(x, y);
  struct amp_draft_NN draft = {bits, 0};
  amp_u32 shift = amp_shift_below_NN(amp_field_NN(z), p.fields);
  int lost = (p.high << 1 << (WORD_BITS - 1 - shift) |
              amp_significand_NN(x) * amp_significand_NN(y)) != 0;
  return amp_settle_NN(draft, lost, amp_top_bit_NN(x ^ y ^ z));
}

/* z + p, where p is x * y. Where z is the larger, as it mostly is in a running
   sum, it is moved as in an addition. `back` says that their signs differ. */
AMP_OP_INLINE int amp_accumulate_NN(amp_u_NN x, amp_u_NN y,
                                    struct amp_product_NN p, amp_u_NN z,
                                    amp_u32 z_field, int back,
                                    amp_u_NN *result) {
  amp_u32 shift = amp_shift_below_NN(z_field, p.fields);
  /* If it is negative, this brings z to the scale of the product. */
  amp_u32 z_shift = shift ^ (~(amp_u32)0 >> AMP_FIELD_SHIFT_NN);
  int can_move = amp_within_NN(z_field, 3, AMP_MAX_EXPONENT_NN - 1);
  struct amp_aligned_NN terms = {p.high, 0, p.fields, amp_head_NN(x ^ y)};
  if (shift < WORD_BITS) {
    amp_u_NN m = p.high >> shift;
    struct amp_draft_NN draft;
    if (AMP_OP_RARE(!can_move))
      return 0;
    if (!back)
      draft = amp_grow_NN(z, m);
    if (!back || amp_shrink_NN(z, m, &draft)) {
      *result = AMP_OP_RARE(draft.rest == 0)
                    ? amp_settle_product_NN(x, y, z, draft.bits)
                    : amp_settle_NN(draft, 1, back);
      return 1;
    }
    /* Only a product that was not shifted cancels that much. */
    terms.big = m >> 1;
    terms.little = amp_significand_NN(z);
    terms.fields = z_field + AMP_FIELD_NN(AMP_BIAS_NN - 1);
    terms.sign = ~amp_head_NN(z);
  } else if (!AMP_OP_RARE(z_shift >= WORD_BITS)) {
    terms.little = amp_significand_NN(z) >> z_shift;
  } else if (z_field + AMP_FIELD_NN(AMP_BIAS_NN - 2) > p.fields) {
    /* The product is negligible. */
    if (can_move) {
      *result = amp_nudge_NN(z, p.fields != 0, back);
      return 1;
    }
    *result = amp_zero_sum_NN(x ^ y, z);
    return p.fields == 0 && amp_is_zero_NN(z);
  }
  return amp_combine_NN(terms, back, result);
}

/* x * y + z */
AMP_OP_INLINE REAL amp_fma_SFX(REAL x, REAL y, REAL z) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y), c = amp_bits_NN(z), result;
  struct amp_product_NN p;
  if (amp_multiply_NN(a, b, &p) &&
      amp_accumulate_NN(a, b, p, c, amp_field_NN(c), amp_top_bit_NN(a ^ b ^ c),
                        &result))
    return amp_real_NN(result);
  return amp_real_NN(amp_dp2_any_NN(a, b, c, AMP_ONE_NN));
}

/* x * x + z, fast if z is not negative. */
AMP_OP_INLINE REAL amp_fsa_SFX(REAL x, REAL z) {
  amp_u_NN a = amp_bits_NN(x), c = amp_bits_NN(z), result;
  struct amp_product_NN p;
  if (!AMP_OP_RARE(amp_top_bit_NN(c)) && amp_multiply_self_NN(a, &p) &&
      amp_accumulate_NN(a, a, p, c, amp_positive_field_NN(c), 0, &result))
    return amp_real_NN(result);
  return amp_real_NN(amp_dp2_any_NN(a, a, c, AMP_ONE_NN));
}

/* p + q, with the signs of these words. A product that is 0 is shifted out. */
AMP_OP_INLINE int amp_add_products_NN(struct amp_product_NN p, amp_u_NN p_sign,
                                      struct amp_product_NN q, amp_u_NN q_sign,
                                      amp_u_NN *result) {
  struct amp_aligned_NN terms = {p.high, 0, p.fields, amp_head_NN(p_sign)};
  struct amp_aligned_NN swapped = {q.high, 0, q.fields, amp_head_NN(q_sign)};
  amp_u32 q_shift = amp_gap_NN(p.fields, q.fields);
  amp_u32 p_shift = amp_gap_NN(q.fields, p.fields);
  if (q_shift < WORD_BITS) {
    terms.little = q.high >> q_shift;
  } else if (!AMP_OP_RARE(p_shift >= WORD_BITS)) {
    terms = swapped;
    terms.little = p.high >> p_shift;
  } else if (p.fields < q.fields) {
    terms = swapped;
  }
  if (amp_combine_NN(terms, amp_top_bit_NN(p_sign ^ q_sign), result))
    return 1;
  *result = amp_zero_sum_NN(p_sign, q_sign);
  return (p.fields | q.fields) == 0;
}

/* x * y + z * t */
AMP_OP_INLINE REAL amp_dp2_SFX(REAL x, REAL y, REAL z, REAL t) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  amp_u_NN c = amp_bits_NN(z), d = amp_bits_NN(t), result;
  struct amp_product_NN p, q;
  if (amp_multiply_NN(a, b, &p) && amp_multiply_NN(c, d, &q) &&
      amp_add_products_NN(p, a ^ b, q, c ^ d, &result))
    return amp_real_NN(result);
  return amp_real_NN(amp_dp2_any_NN(a, b, c, d));
}

/* x * x + y * y */
AMP_OP_INLINE REAL amp_sos_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y), result;
  struct amp_product_NN p, q;
  if (amp_multiply_self_NN(a, &p) && amp_multiply_self_NN(b, &q) &&
      amp_add_products_NN(p, 0, q, 0, &result))
    return amp_real_NN(result);
  return amp_real_NN(amp_dp2_any_NN(a, a, b, b));
}
