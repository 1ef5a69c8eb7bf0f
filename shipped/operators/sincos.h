/* Sine and cosine in fixed point. The error before the last rounding, which is
   always to nearest, is below half a last place. */
#pragma once
#include "format.h"

/* |x| = (octant + u) * pi/4 for an even octant, and (octant + 1 - u) * pi/4
   for an odd one, with u in [0, 1). */
struct amp_angle_NN {
  amp_u_NN u;      /* Scaled up, to keep its digits. */
  amp_u_NN square; /* Of u, as a fraction of the word. */
  amp_u32 base; /* The exponent, less one, that u has if its top bit is set. */
  amp_u32 octant;
};

/* u is the fraction m / 2^shift. */
AMP_OP_INLINE struct amp_angle_NN
amp_scaled_angle_NN(amp_u32 octant, amp_u_NN m, amp_u32 shift) {
  struct amp_angle_NN angle;
  angle.u = m;
  angle.square = 2 * shift < WORD_BITS ? amp_rough_high_NN(m, m) >> 2 * shift
                                       : (amp_u_NN)0;
  angle.base = AMP_PLACED_NN(AMP_BIAS_NN - 2 - shift);
  angle.octant = octant;
  return angle;
}

/* For a finite |x| >= 1/2. Payne and Hanek's way: it takes three words of
   1 / (2 pi), from where the bits before them only add whole turns. */
AMP_OP_SHARED struct amp_angle_NN amp_reduce_any_NN(amp_u_NN x) {
  static const amp_u_NN bits[] = {0, ONE_OVER_TWO_PI};
  amp_u32 place = amp_exponent_NN(x) - AMP_BIAS_NN + AMP_SPARE_NN + 1;
  amp_u32 skip = place % WORD_BITS, octant, lowered = 0, shift = 0;
  amp_u_NN n = amp_significand_NN(x) >> AMP_SPARE_NN, turn[3], carry = 0, m,
           next;
  int i;
  for (i = 2; i >= 0; --i) {
    const amp_u_NN *from = bits + place / WORD_BITS + i;
    amp_u_NN word = from[0] << skip | from[1] >> 1 >> (WORD_BITS - 1 - skip);
    turn[i] = n * word + carry;
    carry = amp_high_NN(n, word) + (amp_u_NN)(turn[i] < carry);
  }
  octant = amp_head_NN(turn[0]) >> 29;
  if (octant & 1)
    turn[0] = ~turn[0], turn[1] = ~turn[1], turn[2] = ~turn[2];
  m = turn[0] << 3 >> 3, next = turn[1];
  if (m == 0)
    m = turn[1], next = turn[2], shift = WORD_BITS;
  m = amp_normalize_NN(m, &lowered, 1);
  m |= next >> 1 >> (WORD_BITS - 1 + lowered);
  return amp_scaled_angle_NN(octant, m, shift - lowered - 3);
}

/* Fails for x that is not finite, or so small that its square does not count.
   Two words of 2 / pi serve unless x is large or next to a multiple of pi/2. */
AMP_OP_INLINE int amp_reduce_NN(amp_u_NN x, struct amp_angle_NN *angle) {
  const amp_u_NN factor[] = {TWO_OVER_PI};
  /* How many bits of the product, less one, count whole octants. */
  amp_u32 whole = amp_exponent_NN(x) - AMP_BIAS_NN + 1;
  amp_u_NN m = amp_significand_NN(x), high;
  if (AMP_OP_RARE((amp_i32)whole <= -(AMP_PRECISION_NN + 1) / 2))
    return 0;
  high = amp_high_NN(m, factor[0]);
  if (whole < WORD_BITS - 4) {
    amp_u_NN carry = amp_high_NN(m, factor[1]), low = m * factor[0] + carry, u;
    amp_u32 octant;
    high += (amp_u_NN)(low < carry);
    octant = (amp_u32)(high >> (WORD_BITS - 1 - whole));
    u = high << 1 << whole | low >> (WORD_BITS - 1 - whole);
    *angle = amp_scaled_angle_NN(octant, octant & 1 ? ~u : u, 0);
    if (!AMP_OP_RARE(amp_head_NN(angle->u) >> (35 - AMP_SPARE_NN) == 0))
      return 1;
  } else if ((amp_i32)whole < 0) {
    *angle = amp_scaled_angle_NN(0, high, ~whole);
    return 1;
  } else if (!amp_is_finite_NN(x)) {
    return 0;
  }
  *angle = amp_reduce_any_NN(x);
  return 1;
}

/* terms[0] - z * (terms[1] - z * (...)), in fractions of the word. */
AMP_OP_INLINE amp_u_NN amp_alternate_NN(const amp_u_NN *terms, unsigned count,
                                        amp_u_NN z) {
  amp_u_NN sum = terms[count - 1];
  unsigned i;
#pragma GCC unroll 8
  for (i = 2; i <= count; ++i)
    sum = terms[count - i] - amp_rough_high_NN(z, sum);
  return sum;
}

/* sin(u * pi/4). Before rounding it is within 0.35 last places: 2^-4 from the
   polynomial, and 2 units of a word that has 3 bits or more to spare. */
AMP_OP_INLINE amp_u_NN amp_small_sine_NN(struct amp_angle_NN angle) {
  static const amp_u_NN terms[] = {SINE_TERMS};
  amp_u_NN m =
      amp_high_NN(angle.u, amp_alternate_NN(terms, sizeof terms / sizeof *terms,
                                            angle.square));
  m = amp_normalize_NN(m, &angle.base, AMP_PLACED_NN(1));
  return amp_from_head_NN(angle.base) +
         (((m >> (AMP_SPARE_NN - 1)) + (amp_u_NN)1) >> 1);
}

/* cos(u * pi/4), which is in (1/2, 1] and needs no normalising. */
AMP_OP_INLINE amp_u_NN amp_small_cosine_NN(struct amp_angle_NN angle) {
  static const amp_u_NN terms[] = {COSINE_TERMS};
  amp_u_NN m = amp_rough_high_NN(
      angle.square,
      amp_alternate_NN(terms, sizeof terms / sizeof *terms, angle.square));
  return AMP_ONE_NN -
         ((m + ((amp_u_NN)1 << (AMP_SPARE_NN - 1))) >> AMP_SPARE_NN);
}

/* The sign of the sine in an octant. */
AMP_OP_INLINE amp_u_NN amp_octant_sign_NN(amp_u32 octant) {
  return amp_from_head_NN(octant >> 2 << 31);
}

/* The sine in that octant, for the same u. */
AMP_OP_INLINE amp_u_NN amp_sine_in_NN(amp_u32 octant,
                                      struct amp_angle_NN angle) {
  return amp_octant_sign_NN(octant) |
         ((octant + 1) & 2 ? amp_small_cosine_NN(angle)
                           : amp_small_sine_NN(angle));
}

AMP_OP_INLINE REAL amp_sin_SFX(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  struct amp_angle_NN angle;
  if (AMP_OP_RARE(!amp_reduce_NN(a, &angle)))
    return amp_real_NN(amp_is_finite_NN(a) ? a : AMP_NAN_NN);
  return amp_real_NN(amp_sine_in_NN(angle.octant, angle) ^ (a & AMP_SIGN_NN));
}

AMP_OP_INLINE REAL amp_cos_SFX(REAL x) {
  amp_u_NN a = amp_bits_NN(x);
  struct amp_angle_NN angle;
  if (AMP_OP_RARE(!amp_reduce_NN(a, &angle)))
    return amp_real_NN(amp_is_finite_NN(a) ? AMP_ONE_NN : AMP_NAN_NN);
  return amp_real_NN(amp_sine_in_NN(angle.octant + 2, angle));
}

AMP_OP_INLINE void amp_sincos_SFX(REAL x, REAL *sine, REAL *cosine) {
  amp_u_NN a = amp_bits_NN(x), s = a, c = AMP_ONE_NN;
  struct amp_angle_NN angle;
  if (!AMP_OP_RARE(!amp_reduce_NN(a, &angle))) {
    amp_u_NN small_sine = amp_small_sine_NN(angle),
             small_cosine = amp_small_cosine_NN(angle);
    int swaps = ((angle.octant + 1) & 2) != 0;
    s = (swaps ? small_cosine : small_sine) |
        (amp_octant_sign_NN(angle.octant) ^ (a & AMP_SIGN_NN));
    c = (swaps ? small_sine : small_cosine) |
        amp_octant_sign_NN(angle.octant + 2);
  } else if (!amp_is_finite_NN(a)) {
    s = c = AMP_NAN_NN;
  }
  *sine = amp_real_NN(s);
  *cosine = amp_real_NN(c);
}
