#pragma once
#include "tile.h"

/* Defines a product whose sizes the compiler knows, to be inlined. Its tiles
   fill the registers, and differ in height by at most one row. */
// clang-format off
#define AMP_MM_FIXED(name, tile, Job, T, lanes)                                \
  AMP_MM_INLINE void name##_strips(int mu, int nu, int strips, int tiles,      \
                                   const Job *job, const T *a, const T *b,     \
                                   T *c, int last) {                           \
    int k = (int)job->k, ways = mu * nu > 4 || k <= 16 ? 1 : 2;                \
    int ku = k <= 16 ? k : 4;                                                  \
    AMP_MM_ROLLED for (int i = 0; i < strips; i++)                             \
      AMP_MM_ROLLED for (int j = 0; j < tiles; j++) {                          \
        int edge = j == tiles - 1 ? last : (nu - 1) * (lanes);                 \
        tile(mu, nu, ku, ways, 0, job, a + i * mu * job->a_row,                \
             b + j * nu * (lanes), edge,                                       \
             c + i * mu * job->c_row + j * nu * (lanes), edge);                \
      }                                                                        \
  }                                                                            \
  AMP_MM_INLINE void name##_panel(int m, int nu, int tiles, const Job *job,    \
                                  const T *a, const T *b, T *c, int last) {    \
    int most = nu == 1 ? 14 : (AMP_MM_REGISTERS - 1 - nu) / nu;                \
    int strips = (m - 1) / most + 1, mu = m / strips, taller = m % strips;     \
    int row = taller * (mu + 1);                                               \
    name##_strips(mu + 1, nu, taller, tiles, job, a, b, c, last);              \
    name##_strips(mu, nu, strips - taller, tiles, job, a + row * job->a_row,   \
                  b, c + row * job->c_row, last);                              \
  }                                                                            \
  AMP_MM_INLINE int name(int m, Job job, const T *a, const T *b, T *c) {       \
    int n = (int)job.n, vectors = (n - 1) / (lanes) + 1;                       \
    int odd = vectors == 1 ? 1 : vectors % 2 * 3;                              \
    int j = (vectors - odd) * (lanes);                                         \
    job.b_vector = lanes;                                                      \
    name##_panel(m, 2, (vectors - odd) / 2, &job, a, b, c,                     \
                 odd ? (lanes) : n - j + (lanes));                             \
    name##_panel(m, odd ? odd : 1, odd != 0, &job, a, b + j, c + j,            \
                 n - j - (lanes));                                             \
    return 1;                                                                  \
  }
#if AMP_MM_BYTES == 64 || defined(__aarch64__)
#define AMP_MM_REGISTERS 32
#else
#define AMP_MM_REGISTERS 16
#endif
// clang-format on
