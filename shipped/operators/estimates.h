/* Estimates of 32 bits that quotients and roots start from. They are never too
   large, so that an exact remainder is never negative. */
#pragma once
#include "base.h"

/* For a in [2^31, 2^32): at most 2^63 / (a + 1), and within 2^-26 of 2^63 / a
   in relative terms. */
AMP_OP_INLINE amp_u32 amp_op_reciprocal(amp_u32 a) {
  amp_u32 top = (a >> 16) + 1, r;
#if AMP_OP_HAS_DIVIDE
  r = 0xffffffffu / top << 15;
#else
  /* 48/17 - 32/17 * a, and two Newton steps of 16 bits. */
  r = 92521 - (top * 61681 >> 16);
  r = r * (-(top * r) >> 16) >> 15;
  r = r * (-(top * r) >> 16) >> 15 << 16;
#endif
  return r + amp_high32(r, ~amp_high32(a, r) << 1) - 2;
}

/* For a in [2^30, 2^32): at most 2^47 / sqrt(a + 1), and within 2^-25 of
   2^47 / sqrt(a) in relative terms. */
AMP_OP_INLINE amp_u32 amp_op_inverse_root(amp_u32 a) {
  /* The minimax parabola on [1, 2], and Newton steps of 16 and 32 bits. */
  amp_u32 t = a >> (15 + (a >> 31)) & 0x7fff;
  amp_u32 r = 32664 - (t * (14259 - (t * 4839 >> 15)) >> 15);
  amp_i32 error;
  if (a >> 31)
    r = r * 46341 >> 16;
  r = r * ((0xc0000000u - ((a >> 16) + 1) * (r * r >> 14)) >> 15) >> 15;
  error = (amp_i32)(0x40000000u - 3 - amp_high32(a, r * r));
  return (r << 16) + (amp_u32)((amp_i32)r * (error >> 3) >> 12);
}
