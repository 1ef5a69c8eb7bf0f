/* Unsigned words of one width. */
#pragma once
#include "base.h"

/* A word's top 32 bits. Signs and exponents are handled there, so that they
   take one register in every format. */
AMP_OP_INLINE amp_u32 amp_head_NN(amp_u_NN word) {
  return (amp_u32)((amp_u64)word << (64 - WORD_BITS) >> 32);
}

AMP_OP_INLINE amp_u_NN amp_from_head_NN(amp_u32 head) {
  return (amp_u_NN)((amp_u64)head << 32 >> (64 - WORD_BITS));
}

AMP_OP_INLINE int amp_top_bit_NN(amp_u_NN word) {
  return (amp_i32)amp_head_NN(word) < 0;
}

AMP_OP_INLINE amp_u_NN amp_drop_zeros_NN(amp_u_NN m, int count,
                                         amp_u32 *exponent, amp_u32 unit) {
  if (amp_head_NN(m) >> (32 - count) != 0)
    return m;
  *exponent -= (amp_u32)count * unit;
  return m << count;
}

/* Shifts m, which is not 0, until its top bit is set, and takes `unit` from
   the exponent for each place. */
AMP_OP_INLINE amp_u_NN amp_normalize_NN(amp_u_NN m, amp_u32 *exponent,
                                        amp_u32 unit) {
#if AMP_OP_HAS_CLZ
  int count;
  if (WORD_BITS > 32)
    m = amp_drop_zeros_NN(m, 32, exponent, unit);
  count = __builtin_clz((unsigned)amp_head_NN(m)) & 31;
  *exponent -= (amp_u32)count * unit;
  return m << count;
#else
  if (amp_head_NN(m) >> 28 == 0) {
    if (WORD_BITS > 32)
      m = amp_drop_zeros_NN(m, 32, exponent, unit);
    m = amp_drop_zeros_NN(m, 16, exponent, unit);
    m = amp_drop_zeros_NN(m, 8, exponent, unit);
    m = amp_drop_zeros_NN(m, 4, exponent, unit);
  }
  m = amp_drop_zeros_NN(m, 2, exponent, unit);
  return amp_drop_zeros_NN(m, 1, exponent, unit);
#endif
}

/* m >> count, with the last bit set if a set bit was lost. */
AMP_OP_INLINE amp_u_NN amp_shift_sticky_NN(amp_u_NN m, amp_u32 count) {
  if (count >= WORD_BITS)
    return (amp_u_NN)(m != 0);
  return m >> count | (amp_u_NN)(m >> count << count != m);
}
