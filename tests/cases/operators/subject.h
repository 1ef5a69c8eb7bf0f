/* The operators of one format and rounding mode, as the tests see them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The name, how many operands it takes, and what kind they and the result are.
 */
#define OPERATORS(X)                                                           \
  X(mul2, 1, unary)                                                            \
  X(div2, 1, unary) X(scaleb, 2, scaling) X(square, 1, unary)                  \
      X(addnn, 2, dyadic) X(fma, 3, triadic) X(fsa, 2, dyadic)                 \
          X(dp2, 4, tetradic) X(sos, 2, dyadic) X(addsub, 2, butterfly)        \
              X(sincos, 1, rotation) X(add, 2, dyadic) X(sub, 2, dyadic)       \
                  X(mul, 2, dyadic) X(div, 2, dyadic) X(sqrt, 1, unary)        \
                      X(sin, 1, unary) X(cos, 1, unary) X(lt, 2, comparison)   \
                          X(le, 2, comparison) X(gt, 2, comparison)            \
                              X(ge, 2, comparison) X(eq, 2, comparison)        \
                                  X(ne, 2, comparison) X(to_i32, 1, to)        \
                                      X(to_u32, 1, to) X(to_i64, 1, to)        \
                                          X(to_u64, 1, to) X(i32, 1, from)     \
                                              X(u32, 1, from) X(i64, 1, from)  \
                                                  X(u64, 1, from)              \
                                                      X(to_other, 1, other)

#define OP_ENUMERATOR(name, arity, kind) op_##name,
enum op { OPERATORS(OP_ENUMERATOR) op_count };

struct format {
  int width, precision;
};

/* Encodings and integers. A signed result is extended to 64 bits. */
enum { batch_size = 1024 };
struct batch {
  uint64_t operands[4][batch_size];
  uint64_t results[2][batch_size];
};

struct operator{
  const char *name;
  int arity;
  /* Null if the format has no such operator. */
  void (*run)(struct batch *, size_t count);
};

struct subject {
  struct format format;
  int rounding; /* Nearest, toward zero, down, up. */
  struct operator operators[op_count];
};

extern const struct subject subject;

static inline uint64_t low_bits(int count) {
  return count < 64 ? ((uint64_t)1 << count) - 1 : ~(uint64_t)0;
}

static inline int bias_of(struct format f) {
  return (1 << (f.width - f.precision - 1)) - 1;
}

static inline int exponent_of(struct format f, uint64_t x) {
  return (int)((x & low_bits(f.width - 1)) >> (f.precision - 1));
}

static inline int takes_integer(enum op op) {
  return op >= op_i32 && op <= op_u64;
}

static inline int is_circular(enum op op) {
  return op == op_sin || op == op_cos || op == op_sincos;
}
