#pragma once
#include "copies.h"
#include "ragged.h"

/* Copies a block of b to panels that are one vector wide. The last overlaps the
   one before if it may, and else ends in zeros. */
AMP_MM_CALLED void amp_mm_pack_FORMAT(const amp_mm_kernels_SUM_T *kernels,
                                      const amp_matrix *b, SUM_T scale,
                                      int overlaps, SUM_T *to,
                                      ptrdiff_t b_vector, SUM_T *row) {
  ptrdiff_t lanes = kernels->lanes, k = b->rows, n = b->columns, j = 0;
  if (b->column_step == 1 && n >= lanes) {
    j = overlaps ? n : n - n % lanes;
    int plain = sizeof(ITEM_T) == sizeof(SUM_T) && !amp_mm_differs(scale, 1);
    for (ptrdiff_t p = 0, rows; p < k; p += rows) {
      rows = plain && !b->line ? k : amp_mm_min(k - p, kernels->tuning->mu);
      const SUM_T *from = (const SUM_T *)amp_mm_at(b, p, 0);
      ptrdiff_t pitch = b->row_step;
      if (!plain || b->line) {
        amp_matrix some = amp_mm_part(b, p, 0, rows, j);
        amp_mm_gather_FORMAT(&some, scale, row, j);
        from = row, pitch = j;
      }
      kernels->pack(rows, j, from, pitch, to + p * lanes, b_vector);
    }
  }
  for (; j < n; j += lanes) {
    ptrdiff_t first = overlaps ? amp_mm_min(j, n - lanes) : j;
    amp_matrix panel =
        amp_mm_part(b, 0, first, k, amp_mm_min(lanes, n - first));
    SUM_T *place = to + j / lanes * b_vector;
    if (panel.columns < lanes)
      __builtin_memset(place, 0, (size_t)(k * lanes) * sizeof(SUM_T));
    amp_mm_gather_FORMAT(&panel, scale, place, lanes);
  }
}

/* A block, one strip at a time, where a or c is a triangle or c lies anywhere.
   `in_place` is 2 if all of c can be made where it is, 1 if its whole vectors
   can, and else 0. The rest is made in `spare`. */
AMP_MM_CALLED void amp_mm_by_strips_FORMAT(const amp_mm_kernels_SUM_T *kernels,
                                           const amp_mm_job_SUM_T *whole,
                                           const amp_matrix *a, const SUM_T *x,
                                           const SUM_T *y, const amp_matrix *c,
                                           int in_place, unsigned how,
                                           SUM_T *spare) {
  ptrdiff_t lanes = kernels->lanes, mu = kernels->tuning->mu;
  int continues = (how & (AMP_IN_ORDER | AMP_SUM_FIRST)) == AMP_IN_ORDER;
  for (ptrdiff_t i = 0; i < c->rows; i += mu) {
    ptrdiff_t m = amp_mm_min(mu, c->rows - i), last = i + m - 1;
    amp_matrix band = amp_mm_part(a, i, 0, m, a->columns);
    if (whole->adds && !(how & AMP_SUM_FIRST) &&
        amp_mm_begin(a, i) >= amp_mm_end(a, last))
      continue;
    ptrdiff_t cuts[4] = {amp_mm_begin(c, i) & -lanes,
                         (amp_mm_begin(c, last) + lanes - 1) & -lanes,
                         amp_mm_end(c, i) & (in_place == 2 ? -1 : -lanes),
                         amp_mm_end(c, last)};
    if (amp_mm_begin(c, i) >= cuts[3])
      continue;
    if (!in_place || cuts[1] >= cuts[2])
      cuts[1] = cuts[2] = cuts[3];
    for (int piece = 0; piece < 3; piece++) {
      ptrdiff_t j = cuts[piece], n = cuts[piece + 1] - j;
      if (n <= 0)
        continue;
      amp_matrix part = amp_mm_part(c, i, j, m, n);
      amp_mm_job_SUM_T job = *whole;
      job.n = n;

      if (piece != 1) {
        job.n = job.c_row = (n + lanes - 1) & -lanes;
        amp_mm_set_beta_SUM_T(&job, job.beta, job.overwrite || !continues);
        if (!job.overwrite) {
          __builtin_memset(spare, 0, (size_t)(m * job.n) * sizeof(SUM_T));
          amp_mm_gather_FORMAT(&part, 1, spare, job.n);
        }
      }
      amp_mm_ragged_SUM_T(kernels, &job, &band, x + i * job.a_row,
                          y + j / lanes * job.b_vector,
                          piece == 1 ? (SUM_T *)amp_mm_at(&part, 0, 0) : spare);
      if (piece != 1)
        amp_mm_scatter_FORMAT(how & AMP_SUM_FIRST ? job.alpha : 1, spare, job.n,
                              job.beta, whole->overwrite || continues, &part);
    }
  }
}
