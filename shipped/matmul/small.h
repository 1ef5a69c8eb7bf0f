#pragma once
#include "fixed.h"
#include "kernels.h"

AMP_MM_FIXED(amp_mm_fixed16_SUM_T, amp_mm_SUM_T_tile16, amp_mm_job_SUM_T, SUM_T,
             16 / (int)sizeof(SUM_T))
#if !AMP_MM_PICKS && AMP_MM_BYTES >= 32
AMP_MM_FIXED(amp_mm_fixed32_SUM_T, amp_mm_SUM_T_tile32, amp_mm_job_SUM_T, SUM_T,
             32 / (int)sizeof(SUM_T))
#endif
#if !AMP_MM_PICKS && AMP_MM_BYTES >= 64
AMP_MM_FIXED(amp_mm_fixed64_SUM_T, amp_mm_SUM_T_tile64, amp_mm_job_SUM_T, SUM_T,
             64 / (int)sizeof(SUM_T))
#endif
/* Multiplies where the matrices lie, if they are plain and small enough. */
AMP_MM_INLINE int amp_mm_small_SUM_T(SUM_T alpha, amp_matrix a, amp_matrix b,
                                     SUM_T beta, amp_matrix c, unsigned how) {
  ptrdiff_t m = c.rows, n = c.columns, k = a.columns;
  ptrdiff_t bytes = n * (ptrdiff_t)sizeof(SUM_T);
  if (how & (AMP_THREADS | AMP_IN_ORDER) || !amp_mm_is_plain(&a) ||
      !amp_mm_is_plain(&b) || !amp_mm_is_plain(&c) || b.column_step != 1 ||
      c.column_step != 1 || bytes < 16 || m <= 0 || k <= 0)
    return 0;
  /* Known sizes are inlined while b stays near. Without the flags for wide
   * vectors, only the smallest gain by that. */
  int is_fixed =
      __builtin_constant_p(m) && __builtin_constant_p(n) &&
      __builtin_constant_p(k) &&
      (AMP_MM_PICKS
           ? m * bytes * k <= 1024
           : k <= 128 && bytes * k <= (k <= 16 ? 131072 : 32768) && m <= 4096);
  if (!is_fixed && (m > 128 || bytes > 512 || k > 128))
    return 0;
  amp_mm_job_SUM_T job;
  job.n = n, job.k = k;
  job.a_row = a.row_step, job.a_step = a.column_step;
  job.b_row = b.row_step, job.b_vector = 0, job.c_row = c.row_step;
  job.alpha = alpha, job.scales = amp_mm_differs(alpha, 1);
  amp_mm_set_beta_SUM_T(&job, beta, (how & AMP_OVERWRITE) != 0);
  job.ahead = 0;
  const SUM_T *x = (const SUM_T *)a.data, *y = (const SUM_T *)b.data;
  SUM_T *z = (SUM_T *)amp_mm_at(&c, 0, 0);
  if (is_fixed) {
#if !AMP_MM_PICKS && AMP_MM_BYTES >= 64
    if (bytes >= 64)
      return amp_mm_fixed64_SUM_T((int)m, job, x, y, z);
#endif
#if !AMP_MM_PICKS && AMP_MM_BYTES >= 32
    if (bytes >= 32)
      return amp_mm_fixed32_SUM_T((int)m, job, x, y, z);
#endif
    return amp_mm_fixed16_SUM_T((int)m, job, x, y, z);
  }
  const amp_mm_kernels_SUM_T *kernels = amp_mm_pick_SUM_T(n, 0);
  amp_mm_job_SUM_T shared = job; /* The first stays in registers. */
  shared.b_vector = kernels->lanes;
  amp_mm_strips_SUM_T(kernels, &shared, m, x, y, z);
  return 1;
}
