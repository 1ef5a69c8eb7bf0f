#pragma once
#include "blocked.h"
#include "loops.h"
#include "small.h"
#include "vectors.h"

/* Sends a product to the kernels that suit it. */
AMP_MM_CALLED void amp_mm_route_FORMAT(const amp_mm_kernels_SUM_T *kernels,
                                       amp_mm_sweep_FORMAT *sweep, SUM_T alpha,
                                       const amp_matrix *a, const amp_matrix *b,
                                       SUM_T beta, const amp_matrix *c,
                                       unsigned how) {
  int has_lines = b->column_step == 1 || b->row_step == 1;
  int by_rows =
      !amp_mm_is_full(b) || (has_lines && c->rows <= 1 + (b->column_step != 1));
  if (a->columns <= 0 || (by_rows && !has_lines) ||
      (!by_rows &&
       !amp_mm_blocked_FORMAT(kernels, alpha, a, b, beta, c, how))) {
    amp_mm_loops_FORMAT(alpha, a, b, beta, c, how);
    return;
  }
  for (ptrdiff_t i = 0; by_rows && i < c->rows; i++) {
    amp_matrix x = amp_mm_part(a, i, 0, 1, a->columns);
    amp_matrix y = amp_mm_part(c, i, 0, 1, c->columns);
    if (!amp_mm_row_FORMAT(sweep, alpha, &x, b, beta, &y, how))
      amp_mm_loops_FORMAT(alpha, &x, b, beta, &y, how);
  }
}

#ifdef _OPENMP
/* Gives each thread rows of c, or columns if those are more. Triangles come in
   more pieces than there are threads, to even out the work. */
AMP_MM_CALLED void amp_mm_share_FORMAT(const amp_mm_kernels_SUM_T *kernels,
                                       amp_mm_sweep_FORMAT *sweep, SUM_T alpha,
                                       const amp_matrix *a, const amp_matrix *b,
                                       SUM_T beta, const amp_matrix *c,
                                       unsigned how) {
  ptrdiff_t m = c->rows, n = c->columns, k = a->columns, pieces = 0;
  int even = amp_mm_is_full(a) && amp_mm_is_full(b) && amp_mm_is_full(c);
#pragma omp parallel if ((double)m * (double)n * (double)k > 1e5)
  {
#pragma omp atomic
    pieces += even ? 1 : 4;
#pragma omp barrier
    ptrdiff_t all = m < n ? n : m, unit = m < n ? 32 : kernels->tuning->mu;
    ptrdiff_t each = amp_mm_even_share(all, (all - 1) / pieces + 1, unit);
#pragma omp for schedule(dynamic) nowait
    for (ptrdiff_t first = 0; first < all; first += each) {
      ptrdiff_t count = amp_mm_min(each, all - first);
      amp_matrix x = m < n ? *a : amp_mm_part(a, first, 0, count, k);
      amp_matrix y = m < n ? amp_mm_part(b, 0, first, k, count) : *b;
      amp_matrix z = m < n ? amp_mm_part(c, 0, first, m, count)
                           : amp_mm_part(c, first, 0, count, n);
      amp_mm_route_FORMAT(kernels, sweep, alpha, &x, &y, beta, &z, how);
    }
  }
}
#endif

/* c = beta * c + alpha * a * b, for matrices that are `amp_apart`. */
AMP_MM_INLINE void amp_matmul_FORMAT(SUM_T alpha, amp_matrix a, amp_matrix b,
                                     SUM_T beta, amp_matrix c, unsigned how) {
  int in_order = (how & AMP_IN_ORDER) != 0;
  if (!in_order)
    how &= ~(unsigned)AMP_SUM_FIRST;
  if (amp_mm_is_empty(&c))
    return;
  int turn = __builtin_constant_p(c.row_step) && c.row_step == 1;
  if (AMP_MM_BYTES && sizeof(ITEM_T) == sizeof(SUM_T) &&
      amp_mm_small_SUM_T(alpha, turn ? amp_transposed(b) : a,
                         turn ? amp_transposed(a) : b, beta,
                         turn ? amp_transposed(c) : c, how))
    return;
  amp_matrix all[3] = {a, b, c};
  how |= amp_mm_arrange(all, !(how & (AMP_OVERWRITE | AMP_SUM_FIRST)) &&
                                 !amp_mm_differs(beta, 1));
  if (amp_mm_is_empty(all + 2))
    return;
  if (!AMP_MM_BYTES) {
    amp_mm_loops_FORMAT(alpha, all, all + 1, beta, all + 2, how);
    return;
  }
  const amp_mm_kernels_SUM_T *kernels =
      amp_mm_pick_SUM_T(all[2].columns, in_order);
  amp_mm_sweep_FORMAT *sweep = amp_mm_pick_sweep_FORMAT(in_order);
#ifdef _OPENMP
  if (how & AMP_THREADS)
    amp_mm_share_FORMAT(kernels, sweep, alpha, all, all + 1, beta, all + 2,
                        how);
  else
#endif
    amp_mm_route_FORMAT(kernels, sweep, alpha, all, all + 1, beta, all + 2,
                        how);
}
