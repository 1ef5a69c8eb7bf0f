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
/* A biased exponent at its place in the head. */
#define AMP_PLACE_NN (31 - AMP_SPARE_NN)
#define AMP_PLACED_NN(exponent) ((amp_u32)(exponent) << AMP_PLACE_NN)
/* A field is one in the form that is cheapest to get, with room for a sum. */
#define AMP_FIELD_SHIFT_NN (AMP_OP_EXTRACTS_FIELDS ? 0 : AMP_PLACE_NN)
#define AMP_FIELD_NN(exponent) ((amp_u32)(exponent) << AMP_FIELD_SHIFT_NN)

AMP_OP_INLINE amp_u_NN amp_bits_NN(REAL x) {
  amp_u_NN bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}

AMP_OP_INLINE REAL amp_real_NN(amp_u_NN bits) {
  REAL x;
#ifdef __ARMEL__
  /* Or gcc passes a result of two registers through the stack. */
  if (WORD_BITS > 32) {
    union {
      amp_u32 halves[2];
      REAL whole;
    } pair = {{(amp_u32)bits, amp_head_NN(bits)}};
    return pair.whole;
  }
#endif
  __builtin_memcpy(&x, &bits, sizeof x);
  return x;
}

AMP_OP_INLINE amp_u32 amp_exponent_NN(amp_u_NN x) {
#ifdef __thumb2__
  return amp_head_NN(x) >> AMP_PLACE_NN & (AMP_MAX_EXPONENT_NN + 1);
#else
  return amp_head_NN(x) << 1 >> (AMP_PLACE_NN + 1);
#endif
}

AMP_OP_INLINE amp_u32 amp_field_NN(amp_u_NN x) {
  return AMP_OP_EXTRACTS_FIELDS ? amp_exponent_NN(x)
                                : amp_head_NN(x) & amp_head_NN(AMP_INFINITY_NN);
}

/* Too large for any range of fields if x is negative. */
AMP_OP_INLINE amp_u32 amp_positive_field_NN(amp_u_NN x) {
  return AMP_FIELD_NN(amp_head_NN(x) >> AMP_PLACE_NN);
}

AMP_OP_INLINE amp_u32 amp_place_field_NN(amp_u32 field) {
  return field << (AMP_PLACE_NN - AMP_FIELD_SHIFT_NN);
}

AMP_OP_INLINE amp_u32 amp_sign_NN(amp_u_NN x) {
  return amp_head_NN(x) & 0x80000000u;
}

/* The sign and the exponent. */
AMP_OP_INLINE amp_u32 amp_binade_NN(amp_u_NN x) {
  return amp_head_NN(x) & ~(AMP_PLACED_NN(1) - 1);
}

/* Of a normal number, starting at the word's top. */
AMP_OP_INLINE amp_u_NN amp_significand_NN(amp_u_NN x) {
  amp_u32 hidden = 0x80000000u;
#ifdef __thumb2__
  __asm__("" : "+r"(hidden)); /* With it in a register, the shift is free. */
#endif
  return x << AMP_SPARE_NN | amp_from_head_NN(hidden);
}

/* Whether the exponent is in [least, most]. */
AMP_OP_INLINE int amp_within_NN(amp_u32 field, int least, int most) {
  return field - AMP_FIELD_NN(least) < AMP_FIELD_NN(most - least + 1);
}

AMP_OP_INLINE int amp_is_normal_NN(amp_u32 field) {
  return amp_within_NN(field, 1, AMP_MAX_EXPONENT_NN);
}

AMP_OP_INLINE int amp_is_zero_NN(amp_u_NN x) {
  return (amp_head_NN(x) << 1 | (WORD_BITS > 32 ? (amp_u32)x : 0)) == 0;
}

AMP_OP_INLINE int amp_is_finite_NN(amp_u_NN x) {
  return amp_field_NN(x) != AMP_FIELD_NN(AMP_MAX_EXPONENT_NN + 1);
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
  amp_u_NN bits; /* Rounded half up, or in a directed mode cut off. */
  amp_u32 rest;  /* What that dropped, at the top; 0 for a tie, or if exact. */
};

/* Adds m / 2^guard last places to the encoding with this head. Half a place
   more must not overflow m. */
AMP_OP_INLINE struct amp_draft_NN amp_move_NN(amp_u32 base, amp_u_NN m,
                                              int guard) {
  struct amp_draft_NN draft;
  if (!AMP_OP_DIRECTED)
    m += (amp_u_NN)1 << (guard - 1);
  draft.bits = amp_add_head_NN(m >> guard, base);
  draft.rest = (amp_u32)m << (32 - guard);
  return draft;
}

/* Takes them from an encoding, which goes `back` towards zero. */
AMP_OP_INLINE struct amp_draft_NN amp_move_back_NN(amp_u_NN base, amp_u_NN m,
                                                   int guard) {
  struct amp_draft_NN draft = amp_move_NN(0, m, guard);
  draft.bits = base - draft.bits;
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

AMP_OP_INLINE amp_u_NN amp_round_NN(amp_u32 base, amp_u_NN m, int guard,
                                    int lost) {
  return amp_settle_NN(amp_move_NN(base, m, guard), lost, 0);
}

/* A finite number other than 0, with no limit on its biased exponent. The top
   bit of m is set. */
struct amp_unpacked_NN {
  amp_u_NN m;
  amp_i32 exponent;
};

AMP_OP_INLINE struct amp_unpacked_NN amp_unpack_normal_NN(amp_u_NN x) {
  struct amp_unpacked_NN number = {amp_significand_NN(x),
                                   (amp_i32)amp_exponent_NN(x)};
  return number;
}

AMP_OP_SHARED struct amp_unpacked_NN amp_unpack_NN(amp_u_NN x) {
  struct amp_unpacked_NN number = amp_unpack_normal_NN(x);
  if (number.exponent == 0) {
    amp_u32 lowered = 0;
    number.m = amp_normalize_NN(x << (AMP_SPARE_NN + 1), &lowered, 1);
    number.exponent = (amp_i32)lowered;
  }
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
  return amp_round_NN(sign + AMP_PLACED_NN(exponent - 1), m >> 1,
                      AMP_SPARE_NN - 1, (int)(m & 1));
}

/* The same for any m but 0. */
AMP_OP_SHARED amp_u_NN amp_normalize_and_pack_NN(amp_u32 sign, amp_i32 exponent,
                                                 amp_u_NN m) {
  amp_u32 lowered = (amp_u32)exponent;
  m = amp_normalize_NN(m, &lowered, 1);
  return amp_pack_NN(sign, (amp_i32)lowered, m);
}
