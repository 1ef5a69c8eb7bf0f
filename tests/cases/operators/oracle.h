/* What each operator must give, according to MPFR. */
#pragma once

#include "subject.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <mpfr.h>

static inline mpfr_rnd_t subject_rounding(void) {
  const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU};
  return modes[subject.rounding];
}

static inline struct format other_format(void) {
  return subject.format.width == 32 ? (struct format){64, 53}
                                    : (struct format){32, 24};
}

static inline void decode(mpfr_t x, struct format f, uint64_t bits) {
  int exponent = exponent_of(f, bits), last = f.precision - 1;
  uint64_t fraction = bits & low_bits(last);
  if (exponent <= 2 * bias_of(f))
    mpfr_set_ui_2exp(x, fraction | (uint64_t)(exponent != 0) << last,
                     exponent + (exponent == 0) - bias_of(f) - last, MPFR_RNDN);
  else if (fraction == 0)
    mpfr_set_inf(x, 1);
  else
    mpfr_set_nan(x);
  if (bits >> (f.width - 1) & 1)
    mpfr_neg(x, x, MPFR_RNDN);
}

/* x has the format's precision, and `ternary` is from its rounding. */
static inline uint64_t encode(mpfr_t x, int ternary, struct format f) {
  int bias = bias_of(f), last = f.precision - 1;
  uint64_t infinity = (uint64_t)(2 * bias + 1) << last;
  if (mpfr_nan_p(x))
    return infinity | (uint64_t)1 << (last - 1);
  if (mpfr_regular_p(x) &&
      (mpfr_get_exp(x) < 2 - bias || mpfr_get_exp(x) > bias + 1)) {
    mpfr_set_emin(2 - bias - last);
    mpfr_set_emax(bias + 1);
    mpfr_subnormalize(x, mpfr_check_range(x, ternary, subject_rounding()),
                      subject_rounding());
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
  }
  uint64_t sign = (uint64_t)(mpfr_signbit(x) != 0) << (f.width - 1);
  if (!mpfr_regular_p(x))
    return sign | (mpfr_inf_p(x) ? infinity : 0);
  long exponent = mpfr_get_exp(x) - 1 + bias;
  uint64_t significand =
      *(mp_limb_t *)mpfr_custom_get_significand(x) >> (63 - last);
  return sign |
         (exponent < 1 ? significand >> (1 - exponent)
                       : ((uint64_t)(exponent - 1) << last) + significand);
}

static inline uint64_t truncated(mpfr_t x, int is_signed, int bits) {
  if (!is_signed) {
    uint64_t n = mpfr_get_ui(x, MPFR_RNDZ);
    return n > low_bits(bits) ? low_bits(bits) : n;
  }
  int64_t n = mpfr_get_si(x, MPFR_RNDZ), most = (int64_t)low_bits(bits - 1);
  return (uint64_t)(n > most ? most : n < -most - 1 ? -most - 1 : n);
}

/* For any operator but addsub, sine and cosine. */
static inline uint64_t expected(enum op op, const uint64_t v[4]) {
  struct format f = subject.format, to = op == op_to_other ? other_format() : f;
  mpfr_rnd_t mode = subject_rounding();
  mp_limb_t limbs[5];
  mpfr_t in[4], r;
  mpfr_ptr x = in[0], y = in[1], z = in[2], t = in[3];
  for (int k = 0; k < subject.operators[op].arity && !takes_integer(op); ++k) {
    mpfr_custom_init_set(in[k], MPFR_ZERO_KIND, 0, f.precision, limbs + k);
    decode(in[k], f, v[k]);
  }
  mpfr_custom_init_set(r, MPFR_ZERO_KIND, 0, to.precision, limbs + 4);
  int ternary = 0;
  switch (op) {
  case op_mul2:
    ternary = mpfr_mul_2ui(r, x, 1, mode);
    break;
  case op_div2:
    ternary = mpfr_div_2ui(r, x, 1, mode);
    break;
  case op_scaleb:
    ternary = mpfr_mul_2si(r, x, (int)v[1], mode);
    break;
  case op_square:
    ternary = mpfr_sqr(r, x, mode);
    break;
  case op_addnn:
  case op_add:
    ternary = mpfr_add(r, x, y, mode);
    break;
  case op_sub:
    ternary = mpfr_sub(r, x, y, mode);
    break;
  case op_mul:
    ternary = mpfr_mul(r, x, y, mode);
    break;
  case op_div:
    ternary = mpfr_div(r, x, y, mode);
    break;
  case op_sqrt:
    ternary = mpfr_sqrt(r, x, mode);
    break;
  case op_fma:
    ternary = mpfr_fma(r, x, y, z, mode);
    break;
  case op_fsa:
    ternary = mpfr_fma(r, x, x, y, mode);
    break;
  case op_dp2:
    ternary = mpfr_fmma(r, x, y, z, t, mode);
    break;
  case op_sos:
    ternary = mpfr_fmma(r, x, x, y, y, mode);
    break;
  case op_lt:
    return mpfr_less_p(x, y) != 0;
  case op_le:
    return mpfr_lessequal_p(x, y) != 0;
  case op_gt:
    return mpfr_greater_p(x, y) != 0;
  case op_ge:
    return mpfr_greaterequal_p(x, y) != 0;
  case op_eq:
    return mpfr_equal_p(x, y) != 0;
  case op_ne:
    return mpfr_equal_p(x, y) == 0;
  case op_to_i32:
    return truncated(x, 1, 32);
  case op_to_u32:
    return truncated(x, 0, 32);
  case op_to_i64:
    return truncated(x, 1, 64);
  case op_to_u64:
    return truncated(x, 0, 64);
  case op_i32:
    ternary = mpfr_set_si(r, (int32_t)v[0], mode);
    break;
  case op_u32:
    ternary = mpfr_set_ui(r, (uint32_t)v[0], mode);
    break;
  case op_i64:
    ternary = mpfr_set_si(r, (int64_t)v[0], mode);
    break;
  case op_u64:
    ternary = mpfr_set_ui(r, v[0], mode);
    break;
  case op_to_other:
    ternary = mpfr_set(r, x, mode);
    break;
  default:
    abort();
  }
  return encode(r, ternary, to);
}

/* In last places of the true sine or cosine. Zeros and NaN must be exact. */
static inline double circular_error(enum op op, uint64_t operand,
                                    uint64_t result) {
  struct format f = subject.format;
  MPFR_DECL_INIT(x, 64);
  MPFR_DECL_INIT(truth, 96);
  decode(x, f, operand);
  (op == op_cos ? mpfr_cos : mpfr_sin)(truth, x, MPFR_RNDZ);
  if (!mpfr_regular_p(truth))
    return result == encode(truth, 0, f) ? 0 : 1e9;
  long exponent = mpfr_get_exp(truth), least = 2 - bias_of(f);
  decode(x, f, result);
  mpfr_sub(truth, truth, x, MPFR_RNDN);
  mpfr_mul_2si(truth, truth,
               f.precision - (exponent < least ? least : exponent), MPFR_RNDN);
  mpfr_abs(truth, truth, MPFR_RNDN);
  return mpfr_nan_p(truth) ? 1e9 : mpfr_get_d(truth, MPFR_RNDU);
}

static double worst_circular_error;

/* Ends the program unless the i-th results of the batch are right. */
static inline void judge(enum op op, const struct batch *b, size_t i) {
  uint64_t v[4] = {b->operands[0][i], b->operands[1][i], b->operands[2][i],
                   b->operands[3][i]};
  enum op parts[2] = {op, op_count};
  if (op == op_addsub)
    parts[0] = op_add, parts[1] = op_sub;
  if (op == op_sincos)
    parts[0] = op_sin, parts[1] = op_cos;
  for (int k = 0; k < 2 && parts[k] != op_count; ++k) {
    uint64_t result = b->results[k][i];
    double error = is_circular(op) ? circular_error(parts[k], v[0], result) : 0;
    if (error > worst_circular_error)
      worst_circular_error = error;
    if (is_circular(op) ? error < 1 : result == expected(parts[k], v))
      continue;
    printf("WRONG: %s of", subject.operators[op].name);
    for (int j = 0; j < subject.operators[op].arity; ++j)
      printf(" %" PRIx64, v[j]);
    printf(" gives %" PRIx64 " as result %d", result, k);
    if (!is_circular(op))
      printf(", not %" PRIx64, expected(parts[k], v));
    printf(" (width %d, rounding %d)\n", subject.format.width,
           subject.rounding);
    exit(1);
  }
}
