#pragma once
#include "job.h"
#include "turns.h"

/* As many elements as there are sums in 16 bytes. */
typedef AMP_MM_VECTOR(ITEM_T,
                      16 / sizeof(SUM_T) * sizeof(ITEM_T)) amp_mm_items_FORMAT;

/* Copies a matrix, times `scale`, to rows that are `pitch` apart. What it
   leaves out is not written. */
AMP_MM_CALLED void amp_mm_gather_FORMAT(const amp_matrix *m, SUM_T scale,
                                        SUM_T *to, ptrdiff_t pitch) {
  typedef AMP_MM_VECTOR(SUM_T, 16) V;
  enum { lanes = 16 / (int)sizeof(SUM_T) };
  if (m->column_step != 1 && (m->line || m->row_step == 1)) {
    /* Columns are what is contiguous: turn them, a square at a time. */
    amp_matrix t = amp_transposed(*m);
    for (ptrdiff_t j = 0; j < t.rows; j += lanes) {
      ptrdiff_t begin = 0, end = 0;
      if (j + lanes <= t.rows) {
        begin = end = amp_mm_begin(&t, j + lanes - 1);
        ptrdiff_t stop = amp_mm_end(&t, j) - lanes;
        const ITEM_T *from[lanes];
        if (begin <= stop)
          AMP_MM_EACH(v, lanes)
        from[v] = (const ITEM_T *)amp_mm_at(&t, j + v, 0);
        for (; end <= stop; end += lanes) {
          V square[lanes];
          AMP_MM_EACH(v, lanes)
          square[v] =
              scale * __builtin_convertvector(
                          *(const amp_mm_items_FORMAT *)(from[v] + end), V);
          amp_mm_turn_SUM_T(square, to + end * pitch + j, pitch);
        }
      }
      for (ptrdiff_t v = j; v < amp_mm_min(j + lanes, t.rows); v++)
        for (ptrdiff_t i = amp_mm_begin(&t, v); i < amp_mm_end(&t, v); i++) {
          if (i >= begin && i < end)
            i = end - 1;
          else
            to[i * pitch + v] =
                scale * (SUM_T) * (const ITEM_T *)amp_mm_at(&t, v, i);
        }
    }
    return;
  }
  for (ptrdiff_t i = 0, step = m->column_step; i < m->rows; i++, to += pitch) {
    ptrdiff_t j = amp_mm_begin(m, i), end = amp_mm_end(m, i);
    const ITEM_T *from = j < end ? (const ITEM_T *)amp_mm_at(m, i, 0) : NULL;
    for (; step == 1 && j + lanes <= end; j += lanes)
      *(V *)(to + j) = scale * __builtin_convertvector(
                                   *(const amp_mm_items_FORMAT *)(from + j), V);
    AMP_MM_ROLLED for (; j < end; j++) to[j] = scale * (SUM_T)from[j * step];
  }
}

/* c = alpha * sums + beta * c, or without the last term. */
AMP_MM_CALLED void amp_mm_scatter_FORMAT(SUM_T alpha, const SUM_T *sums,
                                         ptrdiff_t pitch, SUM_T beta,
                                         int overwrite, const amp_matrix *c) {
  typedef AMP_MM_VECTOR(SUM_T, 16) V;
  const ptrdiff_t lanes = 16 / (int)sizeof(SUM_T);
  amp_matrix m = amp_mm_by_lines(c);
  ptrdiff_t across = amp_mm_is_turned(c) ? pitch : 1;
  ptrdiff_t down = amp_mm_is_turned(c) ? 1 : pitch, step = m.column_step;
  for (ptrdiff_t i = 0; i < m.rows; i++, sums += down) {
    ptrdiff_t j = amp_mm_begin(&m, i), end = amp_mm_end(&m, i);
    ITEM_T *to = j < end ? (ITEM_T *)amp_mm_at(&m, i, 0) : NULL;
    for (; step == 1 && across == 1 && j + lanes <= end; j += lanes) {
      amp_mm_items_FORMAT *items = (amp_mm_items_FORMAT *)(to + j);
      V s = *(const V *)(sums + j);
      if (overwrite)
        s = alpha * s;
      else
        s = alpha * s + beta * __builtin_convertvector(*items, V);
      *items = __builtin_convertvector(s, amp_mm_items_FORMAT);
    }
    AMP_MM_ROLLED for (; j < end; j++) to[j * step] =
        (ITEM_T)(overwrite
                     ? alpha * sums[j * across]
                     : alpha * sums[j * across] + beta * (SUM_T)to[j * step]);
  }
}
