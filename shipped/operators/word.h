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

/* word + amp_from_head(head), in a form that leaves a lower half alone. */
AMP_OP_INLINE amp_u_NN amp_add_head_NN(amp_u_NN word, amp_u32 head) {
  amp_u_NN upper = amp_from_head_NN(amp_head_NN(word) + head);
  return WORD_BITS > 32 ? upper | (amp_u_NN)(amp_u32)word : upper;
}

/* The upper half of a * b, or for two registers up to 2 less. */
AMP_OP_INLINE amp_u_NN amp_rough_high_NN(amp_u_NN a, amp_u_NN b) {
  amp_u32 a1 = amp_head_NN(a), b1 = amp_head_NN(b);
  if (WORD_BITS <= 32)
    return amp_high_NN(a, b);
  return (amp_u_NN)(amp_op_wide(a1, b1) + amp_high32(a1, (amp_u32)b) +
                    amp_high32((amp_u32)a, b1));
}

/* Keeps the compiler from moving a branch's work on this word out of it. */
AMP_OP_INLINE amp_u_NN amp_opaque_NN(amp_u_NN word) {
  __typeof__(word + 0u) held = word;
  __asm__ __volatile__("" : "+r"(held));
  return (amp_u_NN)held;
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
  if (WORD_BITS > 32) /* Compilers do not see that the count is below 32. */
    return amp_from_head_NN(amp_head_NN(m) << count |
                            (amp_u32)m >> 1 >> (31 - count)) |
           (amp_u_NN)((amp_u32)m << count);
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
