#pragma once
#include "fixed.h"

/* Of a number other than zero. A library call would cost more than this. */
static inline int amp_q_leading_zeros(uint32_t x) {
#if defined __riscv && !defined __riscv_zbb
  int zeros = 0;
  if (!(x >> 16))
    x <<= 16, zeros = 16;
  if (!(x >> 24))
    x <<= 8, zeros += 8;
  if (!(x >> 28))
    x <<= 4, zeros += 4;
  return zeros + (int)(0x55afu >> (x >> 28 << 1) & 3);
#else
  return __builtin_clz((unsigned)x);
#endif
}

/* One 16-bit digit of a long division by a divisor whose top bit is set. The
   remainder comes in below the divisor, and so it goes out. */
static inline uint32_t amp_q_digit(uint32_t *rest, uint32_t next,
                                   uint32_t divisor) {
  uint32_t high = divisor >> 16, digit = *rest / high;
  uint32_t left = (*rest - digit * high) << 16 | next;
  uint32_t taken = digit * (divisor & 0xffff);
  if (left < taken) {
    digit--, left += divisor;
    if (left >= divisor && left < taken)
      digit--, left += divisor;
  }
  *rest = left - taken;
  return digit;
}

/* a * 2^shift / b, toward zero, for a shift from 0 to 62. */
static inline int32_t amp_qdiv(int32_t a, int32_t b, int shift) {
  uint32_t top = a < 0 ? 0 - (uint32_t)a : (uint32_t)a;
  uint32_t divisor = b < 0 ? 0 - (uint32_t)b : (uint32_t)b;
  uint32_t size = AMP_Q_HUGE;
  if (shift <= 31 ? top >> (31 - shift) < divisor
                  : (uint64_t)top << (shift - 31) < divisor) {
    int zeros = amp_q_leading_zeros(divisor);
    uint64_t scaled = (uint64_t)top << ((shift + zeros) & 63);
    uint32_t rest = (uint32_t)(scaled >> 32), low = (uint32_t)scaled;
    divisor <<= zeros;
    size = amp_q_digit(&rest, low >> 16, divisor) << 16;
    size |= amp_q_digit(&rest, low & 0xffff, divisor);
  }
  return (a ^ b) < 0 ? -(int32_t)size : (int32_t)size;
}

/* As amp_qdiv, within a step and 2^-23 of the result. It is fast for a divisor
   from 2^(top - 6) to 2^top, where top is 6 to 31, and at least shift - 24. One
   division gives 13 bits of the reciprocal, and Newton's step the rest. */
static inline __attribute__((always_inline)) int32_t amp_qdiv_near(int32_t a,
                                                                   int32_t b,
                                                                   int shift,
                                                                   int top) {
  uint32_t divisor = (uint32_t)b << (31 - top), guess, missed;
  int64_t whole;
  if (__builtin_expect(((uint32_t)b >> (top - 6)) - 1 >= 63, 0))
    return amp_qdiv(a, b, shift);
  guess = 0xffffffffu / ((divisor >> 12) + 1);
  missed = 0 - divisor * guess;
  whole = amp_mul64(a, (int32_t)(guess << 11) +
                           amp_mulh((int32_t)guess, (int32_t)(missed >> 1))) >>
          (24 + top - shift);
  return __builtin_expect(whole == (int32_t)whole, 1) ? (int32_t)whole
         : a < 0                                      ? -AMP_Q_HUGE
                                                      : AMP_Q_HUGE;
}

/* The root of x * 2^shift, for a shift from 0 to 30, within 2 steps; exact for
   the square of a short number. Rounding can take a zero a little below zero.
 */
static inline int32_t amp_qsqrt(int32_t x, int shift) {
  uint32_t square, root;
  int zeros;
  if (x <= 0)
    return x < -64 ? AMP_Q_HUGE : 0;
  zeros = amp_q_leading_zeros((uint32_t)x);
  zeros -= (zeros ^ shift) & 1;
  square = (uint32_t)x << zeros;
  root = (square >> 17) + (square >> 19) + 25000;
  root = (root + square / root) >> 1;
  root = (root + square / root) >> 1;
  root -= root > 0xffff;
  root -= root * root > square;
  root = (root << 15) + ((square - root * root) << 14) / root;
  return (int32_t)(root >> (30 + zeros - shift) / 2);
}

/* The sine of a share of a turn, with 30 fractional bits; within 1.6e-8. */
static inline int32_t amp_q_sine(uint32_t turn) {
  uint32_t folded = (turn ^ turn << 1) >> 31 ? 0x80000000u - turn : turn;
  int32_t t = (int32_t)folded;
  int32_t square = (int32_t)(amp_mul64(t, t) >> 30);
  int32_t sum = amp_mulh(square, 162864 * 16) - 5018838 * 4;
  sum = amp_mulh(square, sum) + 85566407;
  sum = (int32_t)(amp_mul64(square, sum) >> 30) - 693598307;
  sum = (int32_t)(amp_mul64(square, sum) >> 30) + 1686629706;
  return (int32_t)(amp_mul64(t, sum) >> 30);
}

/* For 0 to 61 fractional bits. The angle is off by up to |x| * 2^-31. */
static inline uint32_t amp_q_turn(int32_t x, int frac) {
  return (uint32_t)(amp_mul64(x, 1367130551) >> (frac + 1));
}

static inline int32_t amp_qsin(int32_t x, int frac) {
  return amp_q_sine(amp_q_turn(x, frac));
}

static inline int32_t amp_qcos(int32_t x, int frac) {
  return amp_q_sine(amp_q_turn(x, frac) + 0x40000000u);
}

/* From `frac` fractional bits, 2 to 61, to `out`. Within a step and
   2.5e-8 + |x| * 2^-31 of the result. */
static inline int32_t amp_qexp(int32_t x, int frac, int out) {
  int64_t power = amp_mul64(x, 1549082005) >> (frac - 2);
  int32_t part = (int32_t)((uint32_t)power >> 1);
  int32_t shift = 30 - out - (int32_t)(power >> 32);
  int32_t sum = amp_mulh(part, 895092 * 8) + 5448823 * 4;
  sum = amp_mulh(part, sum) + 41457978 * 2;
  sum = amp_mulh(part, sum) + 238352852;
  sum = amp_mulh(part, sum) + 1031768080 / 2;
  sum = amp_mulh(part, sum) + 744261107;
  sum = amp_mulh(part, sum) * 2 + 0x40000000;
  return shift < 0 ? AMP_Q_HUGE : shift > 31 ? 0 : sum >> shift;
}

/* From `frac` fractional bits to `out`, 0 to 30. Within a step and 2.5e-8. */
static inline int32_t amp_qlog(int32_t x, int frac, int out) {
  uint32_t digits;
  int32_t u, sum, power;
  int64_t whole;
  if (x <= 0)
    return -AMP_Q_HUGE;
  power = amp_q_leading_zeros((uint32_t)x);
  digits = (uint32_t)x << power;
  power = 31 - power - frac;
  /* x is (1 + u) * 2^power, with 1 + u within a factor of root 2 of 1. */
  if (digits > 0xb504f333u)
    u = (int32_t)digits, power++;
  else
    u = (int32_t)(digits << 1);
  sum = amp_mulh(u, -84083914) + 139793581;
  sum = amp_mulh(u, sum) - 141865848;
  sum = amp_mulh(u, sum) + 152049374;
  sum = amp_mulh(u, sum) - 178352139;
  sum = amp_mulh(u, sum) + 214782806;
  sum = amp_mulh(u, sum) - 268452326;
  sum = amp_mulh(u, sum) + 357913609;
  sum = amp_mulh(u, sum) - 536870787;
  sum = amp_mulh(u, sum) + 1073741825;
  whole = (amp_mul64(power, 744261118) + amp_mulh(u, sum)) >> (30 - out);
  return whole == (int32_t)whole ? (int32_t)whole
         : whole < 0             ? -AMP_Q_HUGE
                                 : AMP_Q_HUGE;
}
