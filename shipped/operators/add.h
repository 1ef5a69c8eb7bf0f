/* Sums and differences. The larger term stays encoded, and is moved by the
   smaller one. */
#pragma once
#include "format.h"

AMP_OP_SHARED amp_u_NN amp_add_any_NN(amp_u_NN x, amp_u_NN y) {
  amp_u_NN big = x << 1 < y << 1 ? y : x, little = x ^ y ^ big, m;
  struct amp_unpacked_NN a, b;
  if (!amp_is_finite_NN(big))
    return amp_is_nan_NN(big) || (x ^ y) == AMP_SIGN_NN ? AMP_NAN_NN : big;
  if ((x ^ y) == AMP_SIGN_NN)
    return amp_zero_sum_NN(x, y);
  if (amp_is_zero_NN(little))
    return big;
  a = amp_unpack_NN(big);
  b = amp_unpack_NN(little);
  m = amp_shift_sticky_NN(b.m, (amp_u32)(a.exponent - b.exponent + 1));
  m = amp_top_bit_NN(x ^ y) ? (a.m >> 1) - m : (a.m >> 1) + m;
  return amp_normalize_and_pack_NN(amp_sign_NN(big), a.exponent + 1, m);
}

/* Without its hidden bit, starting at the word's top. */
AMP_OP_INLINE amp_u_NN amp_fraction_NN(amp_u_NN x) {
  return x << (AMP_SPARE_NN + 1);
}

/* Adds m, in the scale of the fraction, to the magnitude of x. A sum that only
   rounds up to the next power of two counts as a carry. */
AMP_OP_INLINE struct amp_draft_NN amp_grow_NN(amp_u_NN x, amp_u_NN m) {
  const amp_u_NN half = (amp_u_NN)(AMP_OP_DIRECTED ? 0 : 1 << AMP_SPARE_NN);
  amp_u_NN sum = m + half + amp_fraction_NN(x);
  struct amp_draft_NN draft;
  if (sum < m)
    return amp_move_NN(amp_binade_NN(x) + AMP_PLACED_NN(1), sum - half,
                       AMP_SPARE_NN + 2);
  draft = amp_move_NN(0, m, AMP_SPARE_NN + 1);
  draft.bits += x;
  return draft;
}

/* Takes it away, unless that costs more than one bit of the exponent. */
AMP_OP_INLINE int amp_shrink_NN(amp_u_NN x, amp_u_NN m,
                                struct amp_draft_NN *draft) {
  amp_u_NN fraction = amp_fraction_NN(x);
  if (m <= fraction)
    *draft = amp_move_back_NN(x, m, AMP_SPARE_NN + 1);
  else if (!amp_top_bit_NN(m - fraction))
    *draft = amp_move_back_NN(amp_from_head_NN(amp_binade_NN(x)), m - fraction,
                              AMP_SPARE_NN);
  else
    return 0;
  return 1;
}

/* x, after a term far below its last place. */
AMP_OP_INLINE amp_u_NN amp_nudge_NN(amp_u_NN x, int is_nonzero, int back) {
  struct amp_draft_NN draft = {x, 0};
  return AMP_OP_DIRECTED ? amp_settle_NN(draft, is_nonzero, back) : x;
}

/* Encodes m, which is exact, not 0, and in the scale of x's fraction. */
AMP_OP_INLINE amp_u_NN amp_cancelled_NN(amp_u_NN x, amp_u_NN m) {
  amp_u32 base = amp_binade_NN(x) - AMP_PLACED_NN(2);
  m = amp_normalize_NN(m, &base, AMP_PLACED_NN(1));
  return amp_add_head_NN(m >> AMP_SPARE_NN, base);
}

/* |x| + |y| with the sign of x, where both have one exponent. */
AMP_OP_INLINE amp_u_NN amp_level_sum_NN(amp_u_NN x, amp_u_NN y) {
  amp_u_NN twice = x + (y ^ ((x ^ y) & AMP_SIGN_NN));
  return amp_round_NN(amp_sign_NN(x) + AMP_PLACED_NN(1), twice, 1, 0);
}

/* |x| - |y| with the sign of x, where both have one exponent. */
AMP_OP_INLINE amp_u_NN amp_level_difference_NN(amp_u_NN x, amp_u_NN y) {
  amp_u_NN a = amp_fraction_NN(x), b = amp_fraction_NN(y);
  if (AMP_OP_RARE(a == b))
    return amp_zero_sum_NN(0, AMP_SIGN_NN);
  return a > b ? amp_cancelled_NN(x, a - b)
               : amp_cancelled_NN(x ^ AMP_SIGN_NN, b - a);
}

/* Two terms, ordered by their exponents. */
struct amp_terms_NN {
  amp_u_NN big, little; /* An encoding and a significand. */
  amp_u32 field;        /* Of the big one. */
  amp_u32 shift; /* To the scale of its fraction; -1 for equal exponents. */
};

AMP_OP_INLINE struct amp_terms_NN
amp_order_NN(amp_u_NN x, amp_u_NN y, amp_u32 x_field, amp_u32 y_field) {
  struct amp_terms_NN terms;
  if (x_field >= y_field) {
    terms.big = x, terms.little = amp_significand_NN(y);
    terms.field = x_field, terms.shift = x_field - y_field;
  } else {
    terms.big = y, terms.little = amp_significand_NN(x);
    terms.field = y_field, terms.shift = y_field - x_field;
  }
  terms.shift = (terms.shift >> AMP_FIELD_SHIFT_NN) - 1;
  return terms;
}

/* With such a big term no result is subnormal or overflows, and a little term
   that is 0 or subnormal is shifted out, so it needs no test. */
AMP_OP_INLINE int amp_is_ordinary_NN(amp_u32 field) {
  return amp_within_NN(field, WORD_BITS + 1, AMP_MAX_EXPONENT_NN - 1);
}

/* m is what the shift kept of the little term. */
AMP_OP_INLINE amp_u_NN amp_settle_sum_NN(struct amp_draft_NN draft,
                                         struct amp_terms_NN terms, amp_u_NN m,
                                         int back) {
  if (AMP_OP_RARE(draft.rest == 0))
    return amp_settle_NN(draft, amp_opaque_NN(m) << terms.shift != terms.little,
                         back);
  return amp_settle_NN(draft, 1, back);
}

AMP_OP_INLINE amp_u_NN amp_far_sum_NN(struct amp_terms_NN terms) {
  amp_u_NN m = terms.little >> terms.shift;
  return amp_settle_sum_NN(amp_grow_NN(terms.big, m), terms, m, 0);
}

AMP_OP_INLINE amp_u_NN amp_far_difference_NN(struct amp_terms_NN terms) {
  amp_u_NN m = terms.little >> terms.shift;
  struct amp_draft_NN draft;
  if (!amp_shrink_NN(terms.big, m, &draft))
    return amp_cancelled_NN(terms.big, amp_fraction_NN(terms.big) - m);
  return amp_settle_sum_NN(draft, terms, m, 1);
}

/* `back` says that the signs differ. */
AMP_OP_INLINE amp_u_NN amp_sum_NN(amp_u_NN x, amp_u_NN y, amp_u32 x_field,
                                  amp_u32 y_field, int back) {
  struct amp_terms_NN terms = amp_order_NN(x, y, x_field, y_field);
  if (AMP_OP_RARE(!amp_is_ordinary_NN(terms.field)))
    return amp_is_zero_NN(x | y) ? amp_zero_sum_NN(x, y) : amp_add_any_NN(x, y);
  if (terms.shift < WORD_BITS)
    return back ? amp_far_difference_NN(terms) : amp_far_sum_NN(terms);
  if ((amp_i32)terms.shift < 0)
    return back ? amp_level_difference_NN(x, y) : amp_level_sum_NN(x, y);
  return amp_nudge_NN(terms.big, !amp_is_zero_NN(x ^ y ^ terms.big), back);
}

/* x + y */
AMP_OP_INLINE REAL amp_add_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  return amp_real_NN(amp_sum_NN(a, b, amp_field_NN(a), amp_field_NN(b),
                                amp_top_bit_NN(a ^ b)));
}

/* x - y */
AMP_OP_INLINE REAL amp_sub_SFX(REAL x, REAL y) {
  return amp_add_SFX(x, amp_real_NN(amp_bits_NN(y) ^ AMP_SIGN_NN));
}

/* x + y, fast if neither is negative. */
AMP_OP_INLINE REAL amp_addnn_SFX(REAL x, REAL y) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y);
  return amp_real_NN(
      amp_sum_NN(a, b, amp_positive_field_NN(a), amp_positive_field_NN(b), 0));
}

/* x + y and x - y. One of them adds the magnitudes and the other subtracts
   them; only to nearest can the signs be sorted out afterwards. */
AMP_OP_INLINE void amp_addsub_SFX(REAL x, REAL y, REAL *sum, REAL *difference) {
  amp_u_NN a = amp_bits_NN(x), b = amp_bits_NN(y), grown, shrunk;
  /* The sign bit if y is the big one, as then x - y is -(y - x). */
  amp_u_NN flip =
      amp_from_head_NN((amp_field_NN(a) - amp_field_NN(b)) & 0x80000000u);
  struct amp_terms_NN terms =
      amp_order_NN(a, b, amp_field_NN(a), amp_field_NN(b));
  if (AMP_OP_DIRECTED) {
    *sum = amp_add_SFX(x, y);
    *difference = amp_sub_SFX(x, y);
    return;
  }
  if (AMP_OP_RARE(!amp_is_ordinary_NN(terms.field))) {
    int is_zero = amp_is_zero_NN(a | b);
    *sum = amp_real_NN(is_zero ? a & b : amp_add_any_NN(a, b));
    *difference =
        amp_real_NN(is_zero ? a & ~b : amp_add_any_NN(a, b ^ AMP_SIGN_NN));
    return;
  }

  if (terms.shift < WORD_BITS) {
    grown = amp_far_sum_NN(terms);
    shrunk = amp_far_difference_NN(terms);
  } else if ((amp_i32)terms.shift < 0) {
    grown = amp_level_sum_NN(a, b);
    shrunk = amp_level_difference_NN(a, b);
  } else {
    grown = shrunk = terms.big;
  }
  if (amp_top_bit_NN(a ^ b)) {
    *sum = amp_real_NN(shrunk);
    *difference = amp_real_NN(amp_opaque_NN(grown ^ flip));
  } else {
    *sum = amp_real_NN(grown);
    *difference = amp_real_NN(shrunk ^ flip);
  }
}
