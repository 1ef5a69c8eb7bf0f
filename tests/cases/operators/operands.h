/* Seeded operands on which operators tend to fail: the ends of the range, runs
   of equal bits, ties, cancellation, and the neighbours of exact results. */
#pragma once

#include "subject.h"

static uint64_t random_state = 1;

/* SplitMix64. */
static uint64_t random_bits(void) {
  uint64_t z = random_state += 0x9e3779b97f4a7c15u;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
  z = (z ^ z >> 27) * 0x94d049bb133111ebu;
  return z ^ z >> 31;
}

static int below(int limit) {
  return (int)((uint32_t)random_bits() % (uint32_t)limit);
}

static int around(int middle, int reach) {
  return middle - reach + below(2 * reach + 1);
}

static uint64_t pattern(int bits) {
  uint64_t run = low_bits(below(bits + 1)), word = random_bits();
  switch (below(8)) {
  case 0:
    word &= ~run;
    break;
  case 1:
    word |= run;
    break;
  case 2:
    word = run ^ low_bits(below(bits + 1));
    break;
  case 3:
    word = ~run ^ low_bits(below(bits + 1));
    break;
  case 4:
    word = (run + 1) ^ (word & 3);
    break;
  case 5:
    word = below(2) ? word & 1 : ~(word & 1);
    break;
  }
  return word & low_bits(bits);
}

static uint64_t with_exponent(struct format f, int exponent) {
  int full = 2 * bias_of(f) + 1;
  uint64_t sign = (uint64_t)below(2) << (f.width - 1);
  exponent = exponent < 0 ? 0 : exponent > full ? full : exponent;
  return sign | (uint64_t)exponent << (f.precision - 1) |
         pattern(f.precision - 1);
}

static uint64_t any_number(struct format f) {
  int bias = bias_of(f);
  uint64_t sign = (uint64_t)below(2) << (f.width - 1);
  switch (below(24)) {
  case 0:
    return sign;
  case 1:
    return sign | (uint64_t)(2 * bias + 1) << (f.precision - 1);
  case 2:
  case 3:
    return with_exponent(f, around(0, 3));
  case 4:
    return with_exponent(f, below(f.width + 4));
  case 5:
  case 6:
    return with_exponent(f, around(2 * bias, 2));
  case 7:
    return with_exponent(
        f, around(bias / 2, f.precision)); /* Squares underflow. */
  case 8:
    return with_exponent(f, around(3 * bias / 2, 3));
  case 9:
  case 10:
  case 11:
  case 12:
    return with_exponent(f, below(2 * bias + 2));
  case 13:
  case 14:
    return with_exponent(f, bias + below(66)); /* Integers. */
  case 15:                                     /* The ends of binary32. */
    return with_exponent(f, below(2) ? around(bias + 127, 2)
                                     : around(bias - 138, 15));
  default:
    return with_exponent(f, around(bias, 6));
  }
}

static uint64_t near_exponent(struct format f, int exponent) {
  return with_exponent(f, around(exponent, below(2) ? 3 : 2 * f.precision + 4));
}

static uint64_t near_number(struct format f, uint64_t x) {
  x += (uint64_t)around(0, 2);
  if (below(2))
    x ^= pattern(below(f.precision));
  return (x ^ (uint64_t)below(2) << (f.width - 1)) & low_bits(f.width);
}

/* The subject's own result, which only steers the choice of operands. */
static uint64_t result_of(enum op op, uint64_t x, uint64_t y) {
  static struct batch one;
  one.operands[0][0] = x, one.operands[1][0] = y;
  subject.operators[op].run(&one, 1);
  return one.results[0][0];
}

static uint64_t near_right_angle(struct format f) {
  uint64_t half_pi = (uint64_t)bias_of(f) << (f.precision - 1) |
                     0x921fb54442d18469u >> (65 - f.precision);
  /* The numbers of each format that come closest to a multiple of pi/2. */
  if (below(64) == 0 && f.width >= 32)
    return f.width == 32 ? 0x6f79be45u : 0x7506ac5b262ca1ffu;
  return near_number(
      f, result_of(op_mul, half_pi, result_of(op_u64, pattern(below(40)), 0)));
}

static void choose_operands(enum op op, uint64_t v[4]) {
  struct format f = subject.format;
  int bias = bias_of(f), tie = below(3);
  for (int k = 0; k < 4; ++k)
    v[k] = any_number(f);
  int x = exponent_of(f, v[0]), y = exponent_of(f, v[1]),
      z = exponent_of(f, v[2]);
  if (takes_integer(op)) {
    v[0] = pattern(below(65));
    v[0] = below(2) ? -v[0] : v[0];
  } else if (op == op_scaleb) {
    v[1] =
        tie == 0
            ? pattern(32)
            : (uint64_t)(around(tie == 1 ? 0 : 2 * bias, f.precision + 2) - x);
  } else if (tie == 0) {
    return;
  } else if (is_circular(op)) {
    v[0] = tie == 1 ? near_right_angle(f)
                    : with_exponent(f, around(bias, f.width));
  } else if (op == op_sqrt) {
    v[0] =
        near_number(f, result_of(op_square, v[0], 0)) & low_bits(f.width - 1);
  } else if (op == op_mul) {
    v[1] = near_exponent(f, (tie == 1 ? bias : 3 * bias) - x);
  } else if (op == op_div) {
    v[0] = tie == 1 ? near_number(f, result_of(op_mul, v[0], v[1]))
                    : near_exponent(f, below(2) ? y - bias : y + bias);
  } else if (op == op_fma || op == op_fsa) {
    int second = op == op_fma;
    v[1 + second] = tie == 1
                        ? near_number(f, result_of(op_mul, v[0], v[second]))
                        : near_exponent(f, x + (second ? y : x) - bias);
  } else if (op == op_dp2) {
    v[3] = tie == 1
               ? near_number(
                     f, result_of(op_div, result_of(op_mul, v[0], v[1]), v[2]))
               : near_exponent(f, x + y - z);
  } else {
    v[1] = tie == 1 ? near_number(f, v[0]) : near_exponent(f, x);
  }
}

static void choose_batch(enum op op, struct batch *b) {
  for (int i = 0; i < batch_size; ++i) {
    uint64_t v[4];
    choose_operands(op, v);
    for (int k = 0; k < 4; ++k)
      b->operands[k][i] = v[k];
  }
}
