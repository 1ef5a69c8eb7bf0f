/* The encoding of one format, and its one way of rounding. */
#pragma once
#include "word.h"

/* The exponent's width is also how many bits a word has left below a
   significand that starts at its top. */
#define AMP_PRECISION_NN SIGNIFICAND_BITS
#define AMP_SPARE_NN (WORD_BITS - AMP_PRECISION_NN)
#define AMP_BIAS_NN ((1 << (AMP_SPARE_NN - 1)) - 1)
#define AMP_MAX_EXPONENT_NN (2 * AMP_BIAS_NN)
#define AMP_SIGN_NN ((amp_u_NN)1 << (WORD_BITS - 1))
#define AMP_HIDDEN_NN ((amp_u_NN)1 << (AMP_PRECISION_NN - 1))
#define AMP_ONE_NN ((amp_u_NN)AMP_BIAS_NN * AMP_HIDDEN_NN)
#define AMP_INFINITY_NN (AMP_SIGN_NN - AMP_HIDDEN_NN)
#define AMP_NAN_NN (AMP_INFINITY_NN | AMP_HIDDEN_NN >> 1)
/* A field is a biased exponent, left at its place in the head. */
#define AMP_FIELD_SHIFT_NN (31 - AMP_SPARE_NN)
#define AMP_FIELD_NN(exponent) ((amp_u32)(exponent) << AMP_FIELD_SHIFT_NN)
#define AMP_FULL_FIELD_NN AMP_FIELD_NN(AMP_MAX_EXPONENT_NN + 1)

AMP_OP_INLINE amp_u_NN amp_bits_NN(REAL x) {
  amp_u_NN bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}

AMP_OP_INLINE REAL amp_real_NN(amp_u_NN bits) {
  REAL x;
  __builtin_memcpy(&x, &bits, sizeof x);
  return x;
}

AMP_OP_INLINE amp_u32 amp_field_NN(amp_u_NN x) {
  return amp_head_NN(x) & AMP_FULL_FIELD_NN;
}

AMP_OP_INLINE amp_u32 amp_sign_NN(amp_u_NN x) {
  return amp_head_NN(x) & 0x80000000u;
}

/* The sign and the field. */
AMP_OP_INLINE amp_u32 amp_binade_NN(amp_u_NN x) {
  return amp_head_NN(x) & ~(AMP_FIELD_NN(1) - 1);
}

/* Of a normal number, starting at the word's top. */
AMP_OP_INLINE amp_u_NN amp_significand_NN(amp_u_NN x) {
  return x << AMP_SPARE_NN | AMP_SIGN_NN;
}

/* Whether the exponent is in [least, most]. */
AMP_OP_INLINE int amp_within_NN(amp_u32 field, int least, int most) {
  return field - AMP_FIELD_NN(least) < AMP_FIELD_NN(most - least + 1);
}

AMP_OP_INLINE int amp_is_normal_NN(amp_u32 field) {
  return amp_within_NN(field, 1, AMP_MAX_EXPONENT_NN);
}

AMP_OP_INLINE int amp_is_zero_NN(amp_u_NN x) { return x << 1 == 0; }

AMP_OP_INLINE int amp_is_finite_NN(amp_u_NN x) {
  return amp_field_NN(x) != AMP_FULL_FIELD_NN;
}

AMP_OP_INLINE int amp_is_nan_NN(amp_u_NN x) {
  return x << 1 > AMP_INFINITY_NN << 1;
}

/* The zero that terms with the signs of x and y add up to. */
AMP_OP_INLINE amp_u_NN amp_zero_sum_NN(amp_u_NN x, amp_u_NN y) {
  return (AMP_OP_ROUNDING == AMP_OP_DOWN ? x | y : x & y) & AMP_SIGN_NN;
}

/* Rounding takes two steps, so that several paths can share the second, and
   only a tie has to find out whether bits were lost. */
struct amp_draft_NN {
  amp_u_NN bits;
  amp_u32 rest;
};

/* Moves the encoding `base` by m / 2^guard last places, away from zero or
   `back` to it. Half a place more must not overflow m. */
AMP_OP_INLINE struct amp_draft_NN amp_move_NN(amp_u_NN base, amp_u_NN m,
                                              int guard, int back) {
  struct amp_draft_NN draft;
  if (!AMP_OP_DIRECTED)
    m += (amp_u_NN)1 << (guard - 1);
  draft.bits = back ? base - (m >> guard) : base + (m >> guard);
  draft.rest = (amp_u32)m & (((amp_u32)1 << guard) - 1);
  return draft;
}

/* `lost` says that the true m was larger, by less than 1. */
AMP_OP_INLINE amp_u_NN amp_settle_NN(struct amp_draft_NN draft, int lost,
                                     int back) {
  amp_u_NN bits = draft.bits;
  if (AMP_OP_DIRECTED) {
    if ((draft.rest != 0 || lost) && amp_op_away(amp_top_bit_NN(bits)) != back)
      return back ? bits - 1 : bits + 1;
  } else if (AMP_OP_RARE(draft.rest == 0) && !lost) {
    return (bits + (amp_u_NN)back) & ~(amp_u_NN)1;
  }
  return bits;
}

AMP_OP_INLINE amp_u_NN amp_round_NN(amp_u_NN base, amp_u_NN m, int guard,
                                    int lost) {
  return amp_settle_NN(amp_move_NN(base, m, guard, 0), lost, 0);
}

/* A finite number other than 0, with no limit on its biased exponent. The top
   bit of m is set. */
struct amp_unpacked_NN {
  amp_u_NN m;
  amp_i32 exponent;
};

AMP_OP_SHARED struct amp_unpacked_NN amp_unpack_NN(amp_u_NN x) {
  struct amp_unpacked_NN number;
  amp_u32 exponent = amp_field_NN(x) >> AMP_FIELD_SHIFT_NN;
  number.m = exponent != 0
                 ? amp_significand_NN(x)
                 : amp_normalize_NN(x << (AMP_SPARE_NN + 1), &exponent, 1);
  number.exponent = (amp_i32)exponent;
  return number;
}

/* Rounds such a number, with overflow and gradual underflow. The last bit of m
   stands for all that was lost. */
AMP_OP_SHARED amp_u_NN amp_pack_NN(amp_u32 sign, amp_i32 exponent, amp_u_NN m) {
  if (exponent > AMP_MAX_EXPONENT_NN) {
    int stays_finite = AMP_OP_DIRECTED && !amp_op_away(sign != 0);
    return amp_from_head_NN(sign) + AMP_INFINITY_NN - (amp_u_NN)stays_finite;
  }
  if (exponent < 1) {
    m = amp_shift_sticky_NN(m, (amp_u32)(1 - exponent));
    exponent = 1;
  }
  return amp_round_NN(amp_from_head_NN(sign + AMP_FIELD_NN(exponent - 1)) +
                          (m >> AMP_SPARE_NN),
                      m & (((amp_u_NN)1 << AMP_SPARE_NN) - 1), AMP_SPARE_NN, 0);
}

/* The same for any m but 0. */
AMP_OP_SHARED amp_u_NN amp_normalize_and_pack_NN(amp_u32 sign, amp_i32 exponent,
                                                 amp_u_NN m) {
  amp_u32 lowered = (amp_u32)exponent;
  m = amp_normalize_NN(m, &lowered, 1);
  return amp_pack_NN(sign, (amp_i32)lowered, m);
}
