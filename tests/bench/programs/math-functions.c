/* Times the generated functions against glibc's libmvec and SLEEF, on arrays
   that fit in the first cache. Ours run as a patch runs them: in blocks, each
   with its range check. REAL_IS_FLOAT picks the type; all use the widest
   vectors that the flags allow. */
#include "amp_math.h"

#include <immintrin.h>
#include <math.h>
#include <sleef.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef __AVX512F__
#define WIDTH(narrow, wide) wide
#else
#define WIDTH(narrow, wide) narrow
#endif
#if REAL_IS_FLOAT
typedef float real;
typedef WIDTH(__m256, __m512) vector;
typedef WIDTH(Sleef___m256_2, Sleef___m512_2) pair;
#define OURS(name, suffix) amp_##name##f_1##suffix
#define MVEC(arguments, name)                                                  \
  WIDTH(_ZGVdN8##arguments##_##name##f, _ZGVeN16##arguments##_##name##f)
#define SLEEF(name, ulps)                                                      \
  WIDTH(Sleef_##name##f8_##ulps##avx2, Sleef_##name##f16_##ulps##avx512f)
#define ROOT WIDTH(_mm256_sqrt_ps, _mm512_sqrt_ps)
#else
typedef double real;
typedef WIDTH(__m256d, __m512d) vector;
typedef WIDTH(Sleef___m256d_2, Sleef___m512d_2) pair;
#define OURS(name, suffix) amp_##name##_1##suffix
#define MVEC(arguments, name)                                                  \
  WIDTH(_ZGVdN4##arguments##_##name, _ZGVeN8##arguments##_##name)
#define SLEEF(name, ulps)                                                      \
  WIDTH(Sleef_##name##d4_##ulps##avx2, Sleef_##name##d8_##ulps##avx512f)
#define ROOT WIDTH(_mm256_sqrt_pd, _mm512_sqrt_pd)
#endif

enum { count = 768, vectors = count * sizeof(real) / sizeof(vector) };
static union {
  real one[count];
  vector many[vectors];
} x, y, z, w;
static volatile int misses;

#define BY_LANES(name, statement)                                              \
  static void name(void) {                                                     \
    for (int i = 0; i < count; i += AMP_LANES) {                               \
      amp_misses out = {0, 0};                                                 \
      AMP_EACH_CHECKED_LANE(i, out) statement;                                 \
      if (amp_missed(out))                                                     \
        misses = 1;                                                            \
    }                                                                          \
  }
#define BY_VECTORS(name, statement)                                            \
  static void name(void) {                                                     \
    for (int i = 0; i < vectors; i++)                                          \
      statement;                                                               \
  }
#define UNARY(name, ulps)                                                      \
  vector MVEC(v, name)(vector);                                                \
  BY_LANES(ours_##name, z.one[i] = OURS(name, _lane)(x.one[i], &out))          \
  BY_VECTORS(mvec_##name, z.many[i] = MVEC(v, name)(x.many[i]))                \
  BY_VECTORS(sleef_##name, z.many[i] = SLEEF(name, ulps)(x.many[i]))
#define BINARY(name, ulps)                                                     \
  vector MVEC(vv, name)(vector, vector);                                       \
  BY_LANES(ours_##name,                                                        \
           z.one[i] = OURS(name, _lane)(x.one[i], y.one[i], &out))             \
  BY_VECTORS(mvec_##name, z.many[i] = MVEC(vv, name)(x.many[i], y.many[i]))    \
  BY_VECTORS(sleef_##name, z.many[i] = SLEEF(name, ulps)(x.many[i], y.many[i]))

/* SLEEF's fastest form that is within 1e-5. */
UNARY(exp, u10)
UNARY(exp2, u35)
UNARY(exp10, u35)
UNARY(log, u35)
UNARY(log2, u35)
UNARY(log10, u10)
UNARY(sin, u35)
UNARY(cos, u35)
UNARY(tanh, u35)
UNARY(erf, u10)
BINARY(pow, u10)
BINARY(atan2, u35)

/* libmvec's own sincos takes a vector of pointers, which no array gives it. */
BY_LANES(ours_sincos, OURS(sincos, _lane)(x.one[i], &z.one[i], &w.one[i], &out))
BY_VECTORS(mvec_sincos, (z.many[i] = MVEC(v, sin)(x.many[i]),
                         w.many[i] = MVEC(v, cos)(x.many[i])))
static void store_pair(int i, pair both) {
  z.many[i] = both.x, w.many[i] = both.y;
}
BY_VECTORS(sleef_sincos, store_pair(i, SLEEF(sincos, u35)(x.many[i])))

/* libmvec leaves roots to the instruction. */
BY_LANES(ours_sqrt, z.one[i] = OURS(sqrt, _lane)(x.one[i], &out))
BY_VECTORS(mvec_sqrt, z.many[i] = ROOT(x.many[i]))
BY_VECTORS(sleef_sqrt, z.many[i] = SLEEF(sqrt, u35)(x.many[i]))
BY_LANES(ours_rsqrt, z.one[i] = OURS(rsqrt, _lane)(x.one[i], &out))
BY_VECTORS(mvec_rsqrt, z.many[i] = 1 / ROOT(x.many[i]))
BY_VECTORS(sleef_rsqrt, z.many[i] = 1 / SLEEF(sqrt, u35)(x.many[i]))

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static double between(double low, double high) {
  return low + (high - low) * rand() / RAND_MAX;
}

/* Gives the speed-up over the better rival. Each time is the least of many. */
static double compare(const char *name, void (*const run[3])(void),
                      const double range[4]) {
  double best[3] = {1e9, 1e9, 1e9}, sums[3];
  for (int i = 0; i < count; i++) {
    x.one[i] = between(range[0], range[1]);
    y.one[i] = between(range[2], range[3]);
  }
  for (int round = 0; round < 60; round++)
    for (int who = 0; who < 3; who++) {
      double start = now();
      for (int repeat = 0; repeat < 100; repeat++) {
        run[who]();
        __asm__ volatile("" : : "r"(&z), "r"(&w) : "memory");
      }
      best[who] = fmin(best[who], (now() - start) * 1e9 / 100 / count);
      sums[who] = 0;
      for (int i = 0; i < count; i++)
        sums[who] += fabs(z.one[i]);
    }
  if (misses || fabs(sums[0] / sums[1] - 1) > 2e-5 ||
      fabs(sums[2] / sums[1] - 1) > 2e-5) {
    fprintf(stderr, "%s missed its range, or the results differ\n", name);
    exit(1);
  }
  double gain = fmin(best[1], best[2]) / best[0];
  printf("%-8s %6.3f %8.3f %6.3f %6.2f\n", name, best[0], best[1], best[2],
         gain);
  return gain;
}

int main(void) {
  double product = 1;
  int rows = 0;
  puts("ns each    ours  libmvec  SLEEF   gain");
#define ROW(name, ...)                                                         \
  rows++,                                                                      \
      product *=                                                               \
      compare(#name,                                                           \
              (void (*const[])(void)){ours_##name, mvec_##name, sleef_##name}, \
              (double[4]){__VA_ARGS__});
#include "rows.h"
  printf("geometric mean %.2f\n", pow(product, 1.0 / rows));
}
