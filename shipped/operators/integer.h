/* Conversions between one format and the integers of one width. */
#pragma once
#include "format.h"

/* Whether x is in [1, 2^bits). `exponent` is its biased one. */
AMP_OP_INLINE int amp_f_NN_fits_II(amp_u32 exponent, amp_u32 bits) {
  return exponent - AMP_BIAS_NN <
         (bits <= AMP_BIAS_NN ? bits : AMP_BIAS_NN + 1);
}

AMP_OP_INLINE amp_u_II amp_f_NN_whole_II(amp_u_NN x, amp_u32 exponent) {
  amp_u64 m = (amp_u64)amp_significand_NN(x) << (64 - WORD_BITS);
  return (amp_u_II)(m >> (64 - INTEGER_BITS)) >>
         (AMP_BIAS_NN + INTEGER_BITS - 1 - exponent);
}

/* Truncates. Out of range it gives the nearest limit, and for NaN 0. */
AMP_OP_INLINE amp_u_II amp_f_NN_to_u_II(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  amp_u32 exponent = amp_head_NN(a) >> AMP_PLACE_NN;
  if (amp_f_NN_fits_II(exponent, INTEGER_BITS))
    return amp_f_NN_whole_II(a, exponent);
  return exponent < AMP_BIAS_NN || a > AMP_INFINITY_NN ? 0 : ~(amp_u_II)0;
}

/* Truncates. Out of range it gives the nearest limit, and for NaN 0. */
AMP_OP_INLINE amp_i_II amp_f_NN_to_i_II(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  amp_u32 exponent = amp_exponent_NN(a);
  if (amp_f_NN_fits_II(exponent, INTEGER_BITS - 1)) {
    amp_i_II whole = (amp_i_II)amp_f_NN_whole_II(a, exponent);
    return amp_top_bit_NN(a) ? -whole : whole;
  }
  if (exponent < AMP_BIAS_NN || amp_is_nan_NN(a))
    return 0;
  return (amp_i_II)((~(amp_u_II)0 >> 1) + (amp_u_II)amp_top_bit_NN(a));
}

AMP_OP_INLINE REAL amp_f_NN_from_II(amp_u32 sign, amp_u_II magnitude) {
  amp_u32 exponent = AMP_BIAS_NN + INTEGER_BITS - 1, base;
  amp_u64 all;
  amp_u_NN m;
  int lost;
  if (AMP_OP_RARE(magnitude == 0))
    return amp_real_NN(0);
  all = (amp_u64)amp_normalize_II(magnitude, &exponent, 1)
        << (64 - INTEGER_BITS);
  m = (amp_u_NN)(all >> (64 - WORD_BITS));
  base = sign + AMP_PLACED_NN(exponent - 1);
  lost = all << (WORD_BITS - 1) != 0;
  if (INTEGER_BITS <= AMP_PRECISION_NN)
    return amp_real_NN(amp_add_head_NN(m >> AMP_SPARE_NN, base));
  if (INTEGER_BITS > AMP_BIAS_NN) /* It may overflow. */
    return amp_real_NN(
        amp_pack_NN(sign, (amp_i32)exponent, m | (amp_u_NN)lost));
  return amp_real_NN(amp_round_NN(base, m >> 1, AMP_SPARE_NN - 1, lost));
}

AMP_OP_INLINE REAL amp_u_II_to_f_NN(amp_u_II n) {
  return amp_f_NN_from_II(0, n);
}

AMP_OP_INLINE REAL amp_i_II_to_f_NN(amp_i_II n) {
  return amp_f_NN_from_II(n < 0 ? 0x80000000u : 0,
                          n < 0 ? -(amp_u_II)n : (amp_u_II)n);
}
