#pragma once

/* Fixed-point arithmetic. A value x with f fractional bits is held as the
   integer x * 2^f. Whatever could leave its range passes through a guard. */
#include <stdint.h>

/* A constant with `frac` fractional bits. Only zero becomes zero, so that a
   tiny threshold or offset still does its job. */
#define AMP_Q_ROUND(v)                                                         \
  (!((v) < 2147483647.0)  ? 2147483647.0                                       \
   : (v) <= -2147483647.0 ? -2147483647.0                                      \
   : (v) >= 1.0           ? (v) + 0.5                                          \
   : (v) <= -1.0          ? (v) - 0.5                                          \
                          : (double)(((v) > 0.0) - ((v) < 0.0)))
#define AMP_Q(x, frac)                                                         \
  ((int32_t)AMP_Q_ROUND(                                                       \
      (double)(x) * (double)((int64_t)1 << (frac) / 2 * ((frac) > 0)) *        \
      (double)((int64_t)1 << ((frac) + 1) / 2 * ((frac) > 0)) /                \
      (double)((int64_t)1 << (0 - (frac)) * ((frac) < 0))))

#ifdef __OPTIMIZE_SIZE__
#define AMP_Q_UNROLL(times)
#else
#define AMP_Q_PRAGMA(words) _Pragma(#words)
#define AMP_Q_UNROLL(times) AMP_Q_PRAGMA(GCC unroll times)
#endif

/* A value out of range stops the program. To handle it yourself, build with
   -DAMP_FIXED_HANDLER=name and define `void name(const char *file, int line)`;
   if that returns, the value saturates. -DAMP_FIXED_SATURATE only saturates. */
#include <stdio.h>
#include <stdlib.h>
static inline __attribute__((noreturn, cold)) void amp_q_stop(const char *file,
                                                              int line) {
  fprintf(stderr, "%s:%d: a value is out of its fixed-point range\n", file,
          line);
  abort();
}
#if defined AMP_FIXED_HANDLER && defined __cplusplus
extern "C" void AMP_FIXED_HANDLER(const char *file, int line);
#elif defined AMP_FIXED_HANDLER
void AMP_FIXED_HANDLER(const char *file, int line);
#elif defined AMP_FIXED_SATURATE
#define AMP_FIXED_HANDLER(file, line) ((void)(file), (void)(line))
#else
#define AMP_FIXED_HANDLER amp_q_stop
#endif

/* Whether |x| < 2^bits, for bits up to 30. */
static inline int amp_q_fits(int32_t x, int bits) {
  uint32_t most = ((uint32_t)1 << bits) - 1;
  return (uint32_t)x + most <= 2 * most;
}

static inline int amp_q_fits64(int64_t x, int bits) {
  return x == (int32_t)x && amp_q_fits((int32_t)x, bits);
}

/* x, checked to be below 2^bits in magnitude. */
static inline __attribute__((always_inline)) int32_t amp_q_fit(int32_t x,
                                                               int bits,
                                                               const char *file,
                                                               int line) {
  if (__builtin_expect(amp_q_fits(x, bits), 1))
    return x;
  AMP_FIXED_HANDLER(file, line);
  return (x < 0 ? -1 : 1) * (((int32_t)1 << bits) - 1);
}
#define amp_fit(x, bits) amp_q_fit(x, bits, __FILE__, __LINE__)

static inline __attribute__((always_inline)) int32_t
amp_q_fit64(int64_t x, int bits, const char *file, int line) {
  if (__builtin_expect(amp_q_fits64(x, bits), 1))
    return (int32_t)x;
  AMP_FIXED_HANDLER(file, line);
  return (x < 0 ? -1 : 1) * (((int32_t)1 << bits) - 1);
}
#define amp_fit64(x, bits) amp_q_fit64(x, bits, __FILE__, __LINE__)

/* amp_fit for an initialiser. It is a constant expression if x is in range, so
   a static variable that is given a larger value does not compile. */
#define AMP_Q_FITS(x, bits)                                                    \
  ((x) > -((int32_t)1 << (bits)) && (x) < (int32_t)1 << (bits))

#define amp_fit_constant(x, bits) (AMP_Q_FITS(x, bits) ? (x) : amp_fit(x, bits))

/* What an unchecked sum relies on. There is nothing to saturate, so the
   program stops even if the handler returns. */
#define amp_require(holds)                                                     \
  (__builtin_expect(!!(holds), 1) ? (void)0                                    \
                                  : (AMP_FIXED_HANDLER(__FILE__, __LINE__),    \
                                     amp_q_stop(__FILE__, __LINE__)))

/* In a function that keeps its float code, a guard that fails goes there. */
#define amp_require_or_float(holds)                                            \
  do {                                                                         \
    if (__builtin_expect(!(holds), 0))                                         \
      goto amp_in_float;                                                       \
  } while (0)

#define AMP_Q_PASTE(a, b) a##b
#define AMP_Q_NAME(number) AMP_Q_PASTE(amp_q_value, number)
#define AMP_Q_OR_FLOAT(type, name, x, test, limit)                             \
  __extension__({                                                              \
    type name = (x);                                                           \
    amp_require_or_float(test(name, limit));                                   \
    (int32_t)name;                                                             \
  })

#define amp_fit_or_float(x, bits)                                              \
  AMP_Q_OR_FLOAT(int32_t, AMP_Q_NAME(__COUNTER__), x, amp_q_fits, bits)

#define amp_fit_constant_or_float(x, bits)                                     \
  (AMP_Q_FITS(x, bits) ? (x) : amp_fit_or_float(x, bits))

#define amp_fit64_or_float(x, bits)                                            \
  AMP_Q_OR_FLOAT(int64_t, AMP_Q_NAME(__COUNTER__), x, amp_q_fits64, bits)

/* x, if it is at least that many steps from zero, and so stands well clear of
   its error. */
static inline int amp_q_is_clear(int32_t x, int32_t steps) {
  return x >= steps || x <= -steps;
}
#define amp_clear_or_float(x, steps)                                           \
  AMP_Q_OR_FLOAT(int32_t, AMP_Q_NAME(__COUNTER__), x, amp_q_is_clear, steps)

/* C leaves the left shift of a negative number undefined. */
static inline int32_t amp_shl(int32_t x, int bits) {
  return x * ((int32_t)1 << bits);
}

/* x / 2^bits, to nearest. */
static inline int64_t amp_shr_nearest(int64_t x, int bits) {
  return (x + ((int64_t)1 << (bits - 1))) >> bits;
}

/* The high word of a product, and all of it. */
#if defined __thumb__ && !defined __thumb2__ &&                                \
    !defined AMP_FIXED_NO_WIDE_MULTIPLY
#define AMP_FIXED_NO_WIDE_MULTIPLY
#endif
#ifdef AMP_FIXED_NO_WIDE_MULTIPLY
static inline __attribute__((always_inline)) int32_t amp_mulh(int32_t a,
                                                              int32_t b) {
  int32_t a_low = a & 0xffff, a_high = a >> 16;
  int32_t b_low = b & 0xffff, b_high = b >> 16;
  int32_t first =
      a_high * b_low + (int32_t)((uint32_t)a_low * (uint32_t)b_low >> 16);
  int32_t second = a_low * b_high + (first & 0xffff);
  return a_high * b_high + (first >> 16) + (second >> 16);
}
static inline __attribute__((always_inline)) int64_t amp_mul64(int32_t a,
                                                               int32_t b) {
  return (int64_t)((uint64_t)(uint32_t)amp_mulh(a, b) << 32 |
                   (uint32_t)a * (uint32_t)b);
}
#elif defined __riscv_mul && __riscv_xlen == 32
/* In a loop, gcc widens an operand ahead of time, and then takes three
   multiplications for the product. */
static inline int32_t amp_mulh(int32_t a, int32_t b) {
  int32_t high;
  __asm__("mulh %0, %1, %2" : "=r"(high) : "r"(a), "r"(b));
  return high;
}
static inline int64_t amp_mul64(int32_t a, int32_t b) {
  return (int64_t)((uint64_t)(uint32_t)amp_mulh(a, b) << 32 |
                   (uint32_t)a * (uint32_t)b);
}
#else
static inline int64_t amp_mul64(int32_t a, int32_t b) { return (int64_t)a * b; }
static inline int32_t amp_mulh(int32_t a, int32_t b) {
#ifdef __thumb2__
  int32_t low, high;
  __asm__("smull %0, %1, %2, %3" : "=r"(low), "=r"(high) : "r"(a), "r"(b));
  return high;
#else
  return (int32_t)(amp_mul64(a, b) >> 32);
#endif
}
#endif

/* sum + a * b, and sum - a * b. Left to itself, gcc copies the sum each time.
 */
#if defined __riscv_mul && __riscv_xlen == 32
#define AMP_Q_WITH_PRODUCT(name, sign, code)                                   \
  static inline int64_t name(int64_t sum, int32_t a, int32_t b) {              \
    uint32_t low = (uint32_t)sum, high = (uint32_t)(sum >> 32), below, above;  \
    __asm__("mulh %3, %4, %5; mul %2, %4, %5; " code                           \
            : "+&r"(low), "+&r"(high), "=r"(below), "=&r"(above)               \
            : "r"(a), "r"(b));                                                 \
    return (int64_t)((uint64_t)high << 32 | low);                              \
  }
#else
#define AMP_Q_WITH_PRODUCT(name, sign, code)                                   \
  static inline int64_t name(int64_t sum, int32_t a, int32_t b) {              \
    return sum sign amp_mul64(a, b);                                           \
  }
#endif

AMP_Q_WITH_PRODUCT(
    amp_add_mul64, +,
    "add %1, %1, %3; add %0, %0, %2; sltu %2, %0, %2; add %1, %1, %2")

AMP_Q_WITH_PRODUCT(
    amp_sub_mul64, -,
    "sub %1, %1, %3; sltu %3, %0, %2; sub %0, %0, %2; sub %1, %1, %3")

static inline int32_t amp_qabs(int32_t x) { return x < 0 ? -x : x; }

static inline int32_t amp_qmin(int32_t a, int32_t b) { return b < a ? b : a; }

static inline int32_t amp_qmax(int32_t a, int32_t b) { return b > a ? b : a; }

/* The integer part, as a cast from float gives it. */
static inline int32_t amp_qtrunc(int32_t x, int frac) {
  return x / ((int32_t)1 << frac);
}

/* Where a conversion or a function has no result, or too large a one, it gives
   this. Each call has a guard around it. */
#define AMP_Q_HUGE ((int32_t)0x7fffffff)

/* digits / 2^shift to nearest, where the top bit of `digits` is set. */
static inline int32_t amp_q_scale(uint32_t digits, int shift, int is_negative) {
  int32_t size = shift < 2 ? AMP_Q_HUGE
                 : shift > 32
                     ? 0
                     : (int32_t)(((digits >> 1 >> (shift - 2)) + 1) >> 1);
  return is_negative ? -size : size;
}

/* These read the bits, so that they see a NaN under -ffast-math too. */
static inline int32_t amp_from_float(float x, int frac) {
  uint32_t bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return amp_q_scale(bits << 8 | 0x80000000u,
                     158 - frac - (int)(bits >> 23 & 0xff), (int)(bits >> 31));
}

static inline int32_t amp_from_double(double x, int frac) {
  uint64_t bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return amp_q_scale((uint32_t)(bits >> 21) | 0x80000000u,
                     1054 - frac - (int)(bits >> 52 & 0x7ff),
                     (int)(bits >> 63));
}

static inline int32_t amp_from_unsigned(uint64_t x) {
  return x > (uint64_t)AMP_Q_HUGE ? AMP_Q_HUGE : (int32_t)x;
}

static inline float amp_to_float(int32_t x, int frac) {
  float whole = (float)x;
  uint32_t bits;
  __builtin_memcpy(&bits, &whole, sizeof bits);
  bits -= x ? (uint32_t)frac << 23 : 0;
  __builtin_memcpy(&whole, &bits, sizeof bits);
  return whole;
}

static inline double amp_to_double(int32_t x, int frac) {
  double whole = (double)x;
  uint64_t bits;
  __builtin_memcpy(&bits, &whole, sizeof bits);
  bits -= x ? (uint64_t)(int64_t)frac << 52 : 0;
  __builtin_memcpy(&whole, &bits, sizeof bits);
  return whole;
}
