#include "common.h"
#include "placeholders.h"

AMP_MATH_INLINE WORD amp_bits_REAL(REAL x) {
  WORD bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}

AMP_MATH_INLINE REAL amp_as_REAL(WORD bits) {
  REAL x;
  __builtin_memcpy(&x, &bits, sizeof x);
  return x;
}

/* The bits of |x|. They order as magnitudes do, with NaN last. */
AMP_MATH_INLINE WORD amp_size_REAL(REAL x) {
  return amp_bits_REAL(x) & ~((WORD)1 << TOP);
}

/* All ones if the top bit is set, or else 0. */
AMP_MATH_INLINE WORD amp_mask_REAL(WORD bits) { return 0 - (bits >> TOP); }

AMP_MATH_INLINE REAL amp_mad_REAL(REAL a, REAL b, REAL c) {
  AMP_IN_THIS_ORDER
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA) || defined(__FP_FAST_FMA)
  return __builtin_fmaSUFFIX(a, b, c);
#else
  return a * b + c;
#endif
}

/* x, rounded. Even -ffast-math cannot move arithmetic across it. */
AMP_MATH_INLINE REAL amp_settled_REAL(REAL x) {
  return amp_as_REAL(amp_bits_REAL(x) | AMP_ZERO);
}

AMP_MATH_INLINE REAL amp_minus_REAL(REAL a, REAL b) {
  AMP_IN_THIS_ORDER
  return amp_settled_REAL(amp_settled_REAL(a) - amp_settled_REAL(b));
}

/* For a constant b. An addition leaves the multipliers to the series. */
AMP_MATH_INLINE REAL amp_times_plus_REAL(REAL a, REAL b, REAL c) {
  return amp_size_REAL(b) == amp_bits_REAL(1) ? amp_minus_REAL(c, -b * a)
                                              : amp_mad_REAL(a, b, c);
}

/* For a size that is not negative. */
AMP_MATH_INLINE REAL amp_with_sign_REAL(REAL size, REAL of) {
  return amp_as_REAL(amp_bits_REAL(size) |
                     (amp_bits_REAL(of) & (WORD)1 << TOP));
}

/* The integer nearest to x * y, in the low bits of a large number. */
AMP_MATH_INLINE REAL amp_nearest_REAL(REAL x, REAL y) {
  return amp_times_plus_REAL(x, y, SHIFT);
}

/* x less that integer times high + low. */
AMP_MATH_INLINE REAL amp_rest_REAL(REAL x, REAL nearest, REAL high, REAL low) {
  const REAL k = amp_minus_REAL(nearest, SHIFT);
  const REAL rest = amp_settled_REAL(amp_times_plus_REAL(k, -high, x));
  return low > 0 ? amp_settled_REAL(amp_mad_REAL(k, -low, rest)) : rest;
}

/* x times 2 to that integer. */
AMP_MATH_INLINE REAL amp_scaled_REAL(REAL x, REAL nearest) {
  return amp_as_REAL(amp_bits_REAL(x) + (amp_bits_REAL(nearest) << MANTISSA));
}

/* Splits x into 2^n (1 + result), with 1 + result near 1, and gives n in units
   of `amp_unit_REAL`. Vector units long could not convert 64-bit integers. */
AMP_MATH_INLINE REAL amp_split_REAL(REAL x, REAL *exponent) {
  const WORD whole =
      (amp_bits_REAL(x) - amp_bits_REAL((REAL)0.70710678118654752)) &
      ~(WORD)0 << MANTISSA;
  *exponent = TOP == 31
                  ? (REAL)(__INT32_TYPE__)whole
                  : amp_minus_REAL(amp_as_REAL(whole >> MANTISSA ^
                                               amp_bits_REAL(SHIFT + 2048)),
                                   SHIFT + 2048);
  return amp_minus_REAL(amp_as_REAL(amp_bits_REAL(x) - whole), 1);
}

AMP_MATH_INLINE REAL amp_unit_REAL(void) {
  return TOP == 31 ? (REAL)1 / (1 << 23) : 1;
}

/* Of two sizes. Vector units long had no comparison of 64-bit integers. */
AMP_MATH_INLINE WORD amp_lesser_REAL(WORD a, WORD b) {
  const __INT32_TYPE__ c = (__INT32_TYPE__)a, d = (__INT32_TYPE__)b;
  return TOP == 31 ? (WORD)(c < d ? c : d)
                   : b + ((a - b) & amp_mask_REAL(a - b));
}

AMP_MATH_INLINE WORD amp_greater_REAL(WORD a, WORD b) {
  const __INT32_TYPE__ c = (__INT32_TYPE__)a, d = (__INT32_TYPE__)b;
  return TOP == 31 ? (WORD)(c < d ? d : c) : a ^ b ^ amp_lesser_REAL(a, b);
}

/* |x|, or the limit if that is less. */
AMP_MATH_INLINE REAL amp_at_most_REAL(REAL x, REAL limit) {
  return amp_as_REAL(amp_lesser_REAL(amp_size_REAL(x), amp_bits_REAL(limit)));
}

AMP_MATH_INLINE void amp_expect_size_REAL(REAL x, REAL limit, amp_misses *out) {
  out->in_REAL |= amp_bits_REAL(limit) - amp_size_REAL(x);
}

/* The ends are positive. */
AMP_MATH_INLINE void amp_expect_between_REAL(REAL x, REAL least, REAL limit,
                                             amp_misses *out) {
  const WORD bits = amp_bits_REAL(x);
  const WORD above = bits - amp_bits_REAL(least), top = (WORD)1 << TOP;
  const WORD width = amp_bits_REAL(limit) - amp_bits_REAL(least);
  out->in_REAL |= TOP == 31 ? 0 - (WORD)((__INT32_TYPE__)(above + top) >
                                         (__INT32_TYPE__)(width + top))
                            : above | (amp_bits_REAL(limit) - bits);
}

/* 1 - x^2, with all its digits near 1. */
AMP_MATH_INLINE REAL amp_other_square_REAL(REAL x) {
  return amp_settled_REAL(amp_minus_REAL(1, x) * amp_minus_REAL(1, -x));
}

/* x^n, for a constant n from 1 to 31. */
AMP_MATH_INLINE REAL amp_power_REAL(REAL x, int n) {
  const REAL x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
  return (n & 1 ? x : 1) * (n & 2 ? x2 : 1) * (n & 4 ? x4 : 1) *
         (n & 8 ? x8 : 1) * (n & 16 ? x8 * x8 : 1);
}

/* Unlike fmin and fmax, these vectorise. A NaN counts as missing, as there. */
AMP_MATH_INLINE REAL amp_fmin_REAL(REAL a, REAL b) {
  const REAL least = a < b ? a : b;
  return __builtin_isnan(b) ? a : least;
}

AMP_MATH_INLINE REAL amp_fmax_REAL(REAL a, REAL b) {
  const REAL greatest = a > b ? a : b;
  return __builtin_isnan(b) ? a : greatest;
}

/* std::min and std::max. */
AMP_MATH_INLINE REAL amp_min_REAL(REAL a, REAL b) { return b < a ? b : a; }

AMP_MATH_INLINE REAL amp_max_REAL(REAL a, REAL b) { return a < b ? b : a; }

/* Whether 1 / x is finite and has all its digits. */
AMP_MATH_INLINE int amp_is_invertible_REAL(REAL x) {
  return amp_size_REAL(x) >= amp_bits_REAL(SMALLEST) &&
         amp_size_REAL(x) <= amp_bits_REAL(1 / SMALLEST);
}

/* The sum of the lanes, in pairs. */
AMP_MATH_INLINE REAL amp_total_REAL(const REAL *lanes) {
  REAL part[4];
#pragma GCC unroll 1
  for (int i = 0; i < 4; i++)
    part[i] = (lanes[i] + lanes[i + 8]) + (lanes[i + 4] + lanes[i + 12]);
  return (part[0] + part[2]) + (part[1] + part[3]);
}

AMP_MATH_INLINE void amp_fill_REAL(REAL *lanes, REAL x) {
  for (int i = 0; i < 16; i++)
    lanes[i] = x;
}

/* A NaN among the lanes is a miss. */
AMP_MATH_INLINE void amp_expect_numbers_REAL(const REAL *lanes,
                                             amp_misses *out) {
  for (int i = 0; i < 16; i++)
    amp_expect_size_REAL(lanes[i], amp_as_REAL(amp_bits_REAL(LARGEST) + 1),
                         out);
}

AMP_MATH_INLINE REAL amp_least_REAL(const REAL *lanes) {
  REAL part[4];
#pragma GCC unroll 1
  for (int i = 0; i < 4; i++)
    part[i] = amp_fmin_REAL(amp_fmin_REAL(lanes[i], lanes[i + 8]),
                            amp_fmin_REAL(lanes[i + 4], lanes[i + 12]));
  return amp_fmin_REAL(amp_fmin_REAL(part[0], part[2]),
                       amp_fmin_REAL(part[1], part[3]));
}

AMP_MATH_INLINE REAL amp_greatest_REAL(const REAL *lanes) {
  REAL part[4];
#pragma GCC unroll 1
  for (int i = 0; i < 4; i++)
    part[i] = amp_fmax_REAL(amp_fmax_REAL(lanes[i], lanes[i + 8]),
                            amp_fmax_REAL(lanes[i + 4], lanes[i + 12]));
  return amp_fmax_REAL(amp_fmax_REAL(part[0], part[2]),
                       amp_fmax_REAL(part[1], part[3]));
}

/* a * b + c * d, within two roundings however much of it cancels. */
AMP_MATH_INLINE REAL amp_two_products_REAL(REAL a, REAL b, REAL c, REAL d) {
  const REAL rounded = amp_settled_REAL(c * d);
  const REAL rest = __builtin_fmaSUFFIX(c, d, -rounded);
  return amp_minus_REAL(__builtin_fmaSUFFIX(a, b, rounded),
                        amp_size_REAL(rounded) <= amp_bits_REAL(LARGEST) ? -rest
                                                                         : 0);
}

/* Gives sum + term, and carries what that rounds off into the next call. */
AMP_MATH_INLINE REAL amp_compensated_REAL(REAL sum, REAL term, REAL *lost) {
  const REAL owed = amp_minus_REAL(term, -*lost);
  const REAL next = amp_minus_REAL(sum, -owed);
  const REAL taken = amp_minus_REAL(next, sum);
  const REAL rest = amp_minus_REAL(owed, taken) +
                    amp_minus_REAL(sum, amp_minus_REAL(next, taken));
  *lost = amp_size_REAL(next) <= amp_bits_REAL(LARGEST) ? rest : 0;
  return next;
}
