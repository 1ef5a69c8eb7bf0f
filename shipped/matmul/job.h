#pragma once
#include "family.h"
#include "placeholders.h"

/* What the strips of a block share. A step along k moves by `a_step` in a, and
   by `b_row` in b; the vectors in a row of b lie `b_vector` apart. */
typedef struct {
  ptrdiff_t n, k, a_row, a_step, b_row, b_vector, c_row;
  SUM_T alpha, beta;
  /* Whether alpha is other than 1, c is not read, or c is read with beta 1. */
  int scales, overwrite, adds;
  ptrdiff_t ahead; /* A tile's share of k to fetch; 0 if all is near. */
} amp_mm_job_SUM_T;
AMP_MM_INLINE void amp_mm_set_beta_SUM_T(amp_mm_job_SUM_T *job, SUM_T beta,
                                         int overwrite) {
  job->beta = beta;
  job->overwrite = overwrite;
  job->adds = !overwrite && !amp_mm_differs(beta, 1);
}
typedef struct {
  const amp_mm_tuning *tuning;
  ptrdiff_t lanes;
  /* Any number of strips of mu rows, and one strip of 1 to 4. */
  void (*strips[5])(const amp_mm_job_SUM_T *, ptrdiff_t, const SUM_T *,
                    const SUM_T *, SUM_T *);
  void (*pack)(ptrdiff_t, ptrdiff_t, const SUM_T *, ptrdiff_t, SUM_T *,
               ptrdiff_t);
} amp_mm_kernels_SUM_T;

/* Runs a job on m rows. A last strip of one or two rows would wait on its own
   sums, so it takes rows from the strip before. */
AMP_MM_INLINE void amp_mm_strips_SUM_T(const amp_mm_kernels_SUM_T *kernels,
                                       const amp_mm_job_SUM_T *job, ptrdiff_t m,
                                       const SUM_T *a, const SUM_T *b,
                                       SUM_T *c) {
  ptrdiff_t mu = kernels->tuning->mu, edges = kernels->tuning->edges;
  ptrdiff_t count = m < mu ? 0 : m < 2 * mu ? 1 : m / mu, rest = m - count * mu;
  count -= count && rest && mu + rest <= 2 * edges && mu > edges;
  if (count)
    kernels->strips[0](job, count, a, b, c);
  for (ptrdiff_t i = count * mu, rows; i < m; i += rows) {
    rows = m - i <= edges ? m - i : amp_mm_min(edges, (m - i + 1) / 2);
    kernels->strips[rows](job, 1, a + i * job->a_row, b, c + i * job->c_row);
  }
}
