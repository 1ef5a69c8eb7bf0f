/* Instructions for each operator, ours and that of libgcc and libm, in a loop
   over arrays, less those of the same loop with no operation. WIDTH is 32 or
   64. Operands are uniform in (-4, 4), with full significands. With an
   argument, the first operand is 0. */
#include "amp_operators.h"

#include <amp_count.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#if WIDTH == 32
typedef float real;
typedef double other;
#define F(name) name##f
#define TO(type) amp_f32_to_##type
#define FROM(type) amp_##type##_to_f32
#define FROM_OTHER amp_f64_to_f32
#else
typedef double real;
typedef float other;
#define F(name) name
#define TO(type) amp_f64_to_##type
#define FROM(type) amp_##type##_to_f64
#define FROM_OTHER amp_f32_to_f64
#endif

enum { count = 2000 };

/* Operands and results. `p` and `q` are positive. */
static struct item {
  real x, y, z, t, p, q, r, s;
  other o;
  int32_t n, i;
  uint32_t u;
  int64_t l;
  uint64_t ul;
} items[count];

/* To read or write a member with no instruction in between. */
#define R(m) __asm__ volatile("" ::"r"(a->m));
#define W(m)                                                                   \
  {                                                                            \
    __typeof__(a->m) w;                                                        \
    __asm__ volatile("" : "=r"(w));                                            \
    a->m = w;                                                                  \
  }

/* The name, the accesses, and the work in plain C and by our operator. */
#define OPERATORS(X)                                                           \
  X(mul2, R(x) W(r), a->r = 2 * a->x, a->r = F(amp_mul2)(a->x))                \
  X(div2, R(x) W(r), a->r = a->x / 2, a->r = F(amp_div2)(a->x))                \
  X(scaleb, R(x) R(n) W(r), a->r = F(scalbn)(a->x, a->n),                      \
    a->r = F(amp_scaleb)(a->x, a->n))                                          \
  X(square, R(x) W(r), a->r = a->x * a->x, a->r = F(amp_square)(a->x))         \
  X(addnn, R(p) R(q) W(r), a->r = a->p + a->q,                                 \
    a->r = F(amp_addnn)(a->p, a->q))                                           \
  X(fsa, R(x) R(q) W(r), a->r = a->x * a->x + a->q,                            \
    a->r = F(amp_fsa)(a->x, a->q))                                             \
  X(fma, R(x) R(y) R(z) W(r), a->r = a->x * a->y + a->z,                       \
    a->r = F(amp_fma)(a->x, a->y, a->z))                                       \
  X(sos, R(x) R(y) W(r), a->r = a->x * a->x + a->y * a->y,                     \
    a->r = F(amp_sos)(a->x, a->y))                                             \
  X(dp2, R(x) R(y) R(z) R(t) W(r), a->r = a->x * a->y + a->z * a->t,           \
    a->r = F(amp_dp2)(a->x, a->y, a->z, a->t))                                 \
  X(addsub, R(x) R(y) W(r) W(s), (a->r = a->x + a->y, a->s = a->x - a->y),     \
    F(amp_addsub)(a->x, a->y, &a->r, &a->s))                                   \
  X(sincos, R(x) W(r) W(s), (a->r = F(sin)(a->x), a->s = F(cos)(a->x)),        \
    F(amp_sincos)(a->x, &a->r, &a->s))                                         \
  X(add, R(x) R(y) W(r), a->r = a->x + a->y, a->r = F(amp_add)(a->x, a->y))    \
  X(sub, R(x) R(y) W(r), a->r = a->x - a->y, a->r = F(amp_sub)(a->x, a->y))    \
  X(mul, R(x) R(y) W(r), a->r = a->x * a->y, a->r = F(amp_mul)(a->x, a->y))    \
  X(div, R(x) R(y) W(r), a->r = a->x / a->y, a->r = F(amp_div)(a->x, a->y))    \
  X(sqrt, R(p) W(r), a->r = F(sqrt)(a->p), a->r = F(amp_sqrt)(a->p))           \
  X(sin, R(x) W(r), a->r = F(sin)(a->x), a->r = F(amp_sin)(a->x))              \
  X(cos, R(x) W(r), a->r = F(cos)(a->x), a->r = F(amp_cos)(a->x))              \
  X(lt, R(x) R(y) W(i), a->i = a->x < a->y, a->i = F(amp_lt)(a->x, a->y))      \
  X(le, R(x) R(y) W(i), a->i = a->x <= a->y, a->i = F(amp_le)(a->x, a->y))     \
  X(gt, R(x) R(y) W(i), a->i = a->x > a->y, a->i = F(amp_gt)(a->x, a->y))      \
  X(ge, R(x) R(y) W(i), a->i = a->x >= a->y, a->i = F(amp_ge)(a->x, a->y))     \
  X(eq, R(x) R(y) W(i), a->i = a->x == a->y, a->i = F(amp_eq)(a->x, a->y))     \
  X(ne, R(x) R(y) W(i), a->i = a->x != a->y, a->i = F(amp_ne)(a->x, a->y))     \
  X(to_i32, R(x) W(i), a->i = (int32_t)a->x, a->i = TO(i32)(a->x))             \
  X(to_u32, R(p) W(u), a->u = (uint32_t)a->p, a->u = TO(u32)(a->p))            \
  X(to_i64, R(x) W(l), a->l = (int64_t)a->x, a->l = TO(i64)(a->x))             \
  X(to_u64, R(p) W(ul), a->ul = (uint64_t)a->p, a->ul = TO(u64)(a->p))         \
  X(from_i32, R(i) W(r), a->r = (real)a->i, a->r = FROM(i32)(a->i))            \
  X(from_u32, R(u) W(r), a->r = (real)a->u, a->r = FROM(u32)(a->u))            \
  X(from_i64, R(l) W(r), a->r = (real)a->l, a->r = FROM(i64)(a->l))            \
  X(from_u64, R(ul) W(r), a->r = (real)a->ul, a->r = FROM(u64)(a->ul))         \
  X(from_other, R(o) W(r), a->r = (real)a->o, a->r = FROM_OTHER(a->o))

#define LOOP(name, work)                                                       \
  __attribute__((noipa)) void name(struct item *a, struct item *end) {         \
    for (; a != end; ++a) {                                                    \
      work;                                                                    \
    }                                                                          \
  }
#define LOOPS(name, accesses, plain, ours)                                     \
  LOOP(bare_##name, accesses) LOOP(plain_##name, plain) LOOP(ours_##name, ours)
OPERATORS(LOOPS)

static uint64_t random_bits(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 32;
}

static real uniform(void) {
  return (real)(int64_t)random_bits() * (real)0x1p-61;
}

/* Integers have any length alike. */
static struct item random_item(int has_zero) {
  struct item a = {
      .x = uniform(), .y = uniform(), .z = uniform(), .t = uniform()};
  a.p = F(fabs)(a.x), a.q = F(fabs)(a.y);
  a.o = (other)((double)(int64_t)random_bits() * 0x1p-61);
  a.n = (int32_t)(random_bits() % 41) - 20;
  a.l = (int64_t)random_bits(), a.ul = random_bits();
  a.i = (int32_t)a.l, a.u = (uint32_t)a.ul;
  unsigned shift = (unsigned)random_bits();
  a.l >>= shift % 64, a.ul >>= shift % 64, a.i >>= shift % 32,
      a.u >>= shift % 32;
  if (has_zero)
    a.x = a.p = 0, a.o = 0, a.l = a.i = 0, a.ul = a.u = 0;
  return a;
}

static struct item originals[count];

static long instructions(void (*loop)(struct item *, struct item *)) {
  for (int k = 0; k < count; ++k)
    items[k] = originals[k];
  amp_count_start();
  loop(items, items + count);
  return (long)amp_count_stop();
}

static void report(const char *name, long bare, long plain, long ours) {
  printf("%s %.1f %.1f\n", name, (double)(plain - bare) / count,
         (double)(ours - bare) / count);
}

int main(int argc, char **argv) {
  for (int k = 0; k < count; ++k)
    originals[k] = random_item(strcmp(argv[argc - 1], "zero") == 0);
#define REPORT(name, ...)                                                      \
  report(#name, instructions(bare_##name), instructions(plain_##name),         \
         instructions(ours_##name));
  OPERATORS(REPORT)
  return 0;
}
