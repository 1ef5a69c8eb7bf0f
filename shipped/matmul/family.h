#pragma once
#include "tile.h"

/* What is tuned for an instruction set and a type. */
typedef struct {
  int mu, nu;  /* The register tile: rows, and vectors in a row. */
  int ku;      /* The steps along k that are unrolled. */
  int latency; /* The multiply-adds that must be in flight. */
  int fetch;   /* What is fetched ahead: 1 for c, and 2 for a. */
  int kc, nc;  /* The block of b for the second cache. */
  int mc;      /* The rows of a and c whose pages the TLB holds. */
  int lc;      /* The columns of b for the third cache. */
  int edges;   /* Besides mu, there are strips of up to this many rows. */
} amp_mm_tuning;

/* Defines the kernels for one width of vector. A strip is a row of tiles. The
   vectors that fill no whole tile come first, so that the overlap at the edge
   lies within one tile. The tallest strips fetch the next strip of a, a share
   with each tile. */
// clang-format off
#define AMP_MM_FAMILY(name, target, in_order, tuning, tile, Job, Kernels, T, V)\
  AMP_MM_INLINE target void name##_tile(int mu, int nu, const Job *job,        \
                                        const T *a, const T **b, T **c,        \
                                        ptrdiff_t *left) {                     \
    const int lanes = (int)sizeof(V) / (int)sizeof(T);                         \
    int ways = in_order || mu * nu * 2 > tuning.latency ? 1                    \
               : mu * nu * 4 > tuning.latency ? 2 : 4;                         \
    int ku = ways == 1 && mu == tuning.mu && nu == tuning.nu ? tuning.ku : ways; \
    ptrdiff_t back = (*left -= nu) || nu == 1 ? 0 : -job->n & (lanes - 1);     \
    tile(mu, nu, ku, ways, in_order, job, a, *b,                               \
         (nu - 1) * job->b_vector - (job->b_vector == lanes ? back : 0), *c,   \
         (nu - 1) * lanes - back);                                             \
    *b += nu * job->b_vector;                                                  \
    *c += nu * lanes;                                                          \
  }                                                                            \
  AMP_MM_STRIPS(name, 0, tuning.mu, target, tuning, Job, T, V)                 \
  AMP_MM_STRIPS(name, 1, 1, target, tuning, Job, T, V)                         \
  AMP_MM_STRIPS(name, 2, 2, target, tuning, Job, T, V)                         \
  AMP_MM_STRIPS(name, 3, 3, target, tuning, Job, T, V)                         \
  AMP_MM_STRIPS(name, 4, 4, target, tuning, Job, T, V)                         \
  AMP_MM_CALLED target void name##_pack(ptrdiff_t k, ptrdiff_t n, const T *b,  \
                                        ptrdiff_t b_row, T *to,                \
                                        ptrdiff_t b_vector) {                  \
    const int lanes = (int)sizeof(V) / (int)sizeof(T);                         \
    for (ptrdiff_t p = 0; p < k; p += 8)                                       \
      for (ptrdiff_t j = 0, v = 0; j < n; j += lanes, v += b_vector) {         \
        const T *from = b + amp_mm_min(j, n - lanes);                          \
        ptrdiff_t end = amp_mm_min(k, p + 8);                                  \
        AMP_MM_ROLLED for (ptrdiff_t q = p; q < end; q++) {                    \
          __builtin_prefetch(from + (q + 8) * b_row);                          \
          *(V *)(to + v + q * lanes) = *(const V *)(from + q * b_row);         \
        }                                                                      \
      }                                                                        \
  }                                                                            \
  __attribute__((unused)) static const Kernels name = {                        \
      &tuning, sizeof(V) / (sizeof(T)),                                        \
      {name##_0, name##_1, name##_2, name##_3, name##_4}, name##_pack};
#define AMP_MM_STRIPS(name, index, rows, target, tuning, Job, T, V)            \
  AMP_MM_CALLED target void name##_##index(const Job *given, ptrdiff_t count,  \
                                           const T *a, const T *y, T *z) {     \
    if (index > tuning.edges || index >= tuning.mu)                            \
      return;                                                                  \
    const size_t lanes = sizeof(V) / (sizeof(T));                              \
    const Job job = *given;                                                    \
    const int fetch = !index && job.ahead ? tuning.fetch : 0;                  \
    do {                                                                       \
      const T *b = y;                                                          \
      T *c = z;                                                                \
      ptrdiff_t left = (ptrdiff_t)(((size_t)job.n + lanes - 1) / lanes);       \
      if (fetch & 1)                                                           \
        AMP_MM_EACH(i, rows) __builtin_prefetch(c + (rows + i) * job.c_row);   \
      if (left % tuning.nu & 1)                                                \
        name##_tile(rows, 1, &job, a, &b, &c, &left);                          \
      if (tuning.nu > 2 && left % tuning.nu)                                   \
        name##_tile(rows, 2, &job, a, &b, &c, &left);                          \
      for (ptrdiff_t p = 0, due = job.ahead; left; due += job.ahead) {         \
        for (; fetch & 2 && p < due; p += 64 / (int)sizeof(T))                 \
          AMP_MM_EACH(i, rows)                                                 \
            __builtin_prefetch(a + (rows + i) * job.a_row + p, 0, 2);          \
        if (fetch & 1)                                                         \
          AMP_MM_EACH(i, rows)                                                 \
            AMP_MM_EACH(v, (tuning.nu * (int)sizeof(V) + 63) / 64)             \
              __builtin_prefetch((char *)((V *)(c + i * job.c_row) +           \
                                          tuning.nu) - 64 * v - 1);            \
        name##_tile(rows, tuning.nu, &job, a, &b, &c, &left);                  \
      }                                                                        \
      a += rows * job.a_row;                                                   \
      z += rows * job.c_row;                                                   \
    } while (!index && --count);                                               \
  }
// clang-format on
