#pragma once
#include "job.h"

/* One strip of an a that may be a triangle: the steps along k that all its rows
   take, and before and after them what each row takes alone. */
AMP_MM_CALLED void amp_mm_ragged_SUM_T(const amp_mm_kernels_SUM_T *kernels,
                                       const amp_mm_job_SUM_T *whole,
                                       const amp_matrix *band, const SUM_T *a,
                                       const SUM_T *b, SUM_T *c) {
  amp_mm_job_SUM_T job = *whole;
  ptrdiff_t m = band->rows, begin = amp_mm_begin(band, m - 1);
  ptrdiff_t end = amp_mm_max(begin, amp_mm_end(band, 0));
  int has_head = amp_mm_begin(band, 0) < begin;
  /* Step -1 applies beta; then come the heads, the middle and the tails. */
  for (ptrdiff_t step = has_head ? -1 : m;
       step <= (amp_mm_end(band, m - 1) > end ? 2 * m : m); step++) {
    int alone = step >= 0 && step != m;
    ptrdiff_t row = !alone ? 0 : step < m ? step : step - m - 1;
    ptrdiff_t from = step < m    ? amp_mm_begin(band, row)
                     : step == m ? begin
                                 : end;
    ptrdiff_t to = step < 0    ? from
                   : step < m  ? amp_mm_min(begin, amp_mm_end(band, row))
                   : step == m ? end
                               : amp_mm_end(band, row);
    job.k = amp_mm_max(to - from, 0);
    job.scales = whole->scales && job.k;
    if (job.k || !job.adds)
      amp_mm_strips_SUM_T(kernels, &job, alone ? 1 : m,
                          a + row * job.a_row + from * job.a_step,
                          b + from * job.b_row, c + row * job.c_row);
    amp_mm_set_beta_SUM_T(&job, 1, 0);
  }
}
