#pragma once
#include "copies.h"
#include "sweeps.h"

typedef void amp_mm_sweep_FORMAT(int, ptrdiff_t, ptrdiff_t, SUM_T,
                                 const ITEM_T *, ptrdiff_t, const SUM_T *,
                                 SUM_T *);
AMP_MM_SWEEPS(amp_mm_sweep16_FORMAT, AMP_MM_FUSING, 0, 16, ITEM_T, SUM_T)
AMP_MM_SWEEPS(amp_mm_exact_sweep16_FORMAT, , 1, 16, ITEM_T, SUM_T)
#if AMP_MM_PICKS || AMP_MM_BYTES >= 32
AMP_MM_SWEEPS(amp_mm_sweep32_FORMAT, AMP_MM_FOR("avx2,fma") AMP_MM_FUSING, 0,
              32, ITEM_T, SUM_T)
AMP_MM_SWEEPS(amp_mm_exact_sweep32_FORMAT, AMP_MM_FOR("avx2"), 1, 32, ITEM_T,
              SUM_T)
#endif
/* These wait for memory, so they stop at 32 bytes. */
AMP_MM_INLINE amp_mm_sweep_FORMAT *amp_mm_pick_sweep_FORMAT(int in_order) {
#if AMP_MM_PICKS || AMP_MM_BYTES >= 32
  if (AMP_MM_RUNS_32)
    return in_order ? amp_mm_exact_sweep32_FORMAT : amp_mm_sweep32_FORMAT;
#endif
  return in_order ? amp_mm_exact_sweep16_FORMAT : amp_mm_sweep16_FORMAT;
}

/* The product where a and c are single rows, and b has contiguous lines; 0 if
   there is no memory. */
AMP_MM_CALLED int amp_mm_row_FORMAT(amp_mm_sweep_FORMAT *sweep, SUM_T alpha,
                                    const amp_matrix *a, const amp_matrix *b,
                                    SUM_T beta, const amp_matrix *c,
                                    unsigned how) {
  ptrdiff_t p = amp_mm_begin(a, 0), k = amp_mm_max(amp_mm_end(a, 0) - p, 0);
  ptrdiff_t j = amp_mm_begin(c, 0), n = amp_mm_end(c, 0) - j;
  if (n <= 0)
    return 1;
  int same = sizeof(ITEM_T) == sizeof(SUM_T), sum_first = how & AMP_SUM_FIRST;
  SUM_T x_scale = amp_mm_scales(how, 0) ? alpha : 1;
  SUM_T scale = sum_first || amp_mm_scales(how, 0) ? 1 : alpha;
  int copies_x =
      !k || !same || a->column_step != 1 || amp_mm_differs(x_scale, 1);
  int copies_y = !same || c->column_step != 1 || sum_first;
  size_t room = (size_t)(k * copies_x + n * copies_y) * sizeof(SUM_T);
  SUM_T few[4096 / sizeof(SUM_T)];
  SUM_T *memory = room <= 4096 ? few : (SUM_T *)__builtin_malloc(room);
  if (!memory)
    return 0;
  amp_matrix in = amp_mm_part(a, 0, p, 1, k), out = amp_mm_part(c, 0, j, 1, n);
  SUM_T *x = copies_x ? memory : (SUM_T *)amp_mm_at(&in, 0, 0);
  SUM_T *y = copies_y ? memory + k * copies_x : (SUM_T *)amp_mm_at(&out, 0, 0);
  if (copies_x)
    amp_mm_gather_FORMAT(&in, x_scale, x, k);
  if (sum_first || how & AMP_OVERWRITE)
    __builtin_memset(y, 0, (size_t)n * sizeof(SUM_T));
  else if (copies_y || amp_mm_differs(beta, 1))
    amp_mm_gather_FORMAT(&out, beta, y, n);

  amp_matrix m = amp_mm_part(b, p, j, k, n);
  int dots = m.column_step != 1 || (n == 1 && m.row_step == 1);
  if (dots)
    m = amp_transposed(m);
  ptrdiff_t lines = !m.line && amp_mm_is_full(&m) ? m.rows : 1;
  for (ptrdiff_t i = 0; i < m.rows; i += lines) {
    ptrdiff_t begin = amp_mm_begin(&m, i), end = amp_mm_end(&m, i);
    if (begin < end)
      sweep(dots, lines, end - begin, scale,
            (const ITEM_T *)amp_mm_at(&m, i, begin), m.row_step,
            x + (dots ? begin : i), y + (dots ? i : begin));
  }
  if (copies_y)
    amp_mm_scatter_FORMAT(sum_first ? alpha : 1, y, n, beta,
                          !sum_first || how & AMP_OVERWRITE, &out);
  if (memory != few)
    __builtin_free(memory);
  return 1;
}
