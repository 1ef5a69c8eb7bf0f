#pragma once
#include "arrange.h"
#include "placeholders.h"

/* The product by plain loops, which need no memory and skip what is left out.
 */
AMP_MM_CALLED void amp_mm_loops_FORMAT(SUM_T alpha, const amp_matrix *a,
                                       const amp_matrix *b, SUM_T beta,
                                       const amp_matrix *c, unsigned how) {
  amp_matrix columns = amp_transposed(*b);
  int sum_first = (how & AMP_SUM_FIRST) != 0;
  for (ptrdiff_t i = 0; i < c->rows; i++)
    for (ptrdiff_t j = amp_mm_begin(c, i); j < amp_mm_end(c, i); j++) {
      ITEM_T *to = (ITEM_T *)amp_mm_at(c, i, j);
      SUM_T sum = sum_first || how & AMP_OVERWRITE ? 0 : beta * (SUM_T)*to;
      SUM_T x = sum_first || how & AMP_MM_TURNED ? 1 : alpha;
      SUM_T y = sum_first || !(how & AMP_MM_TURNED) ? 1 : alpha;
      ptrdiff_t p = amp_mm_max(amp_mm_begin(a, i), amp_mm_begin(&columns, j));
      ptrdiff_t end = amp_mm_min(amp_mm_end(a, i), amp_mm_end(&columns, j));
      for (; p < end; p++) {
        SUM_T left = *(const ITEM_T *)amp_mm_at(a, i, p);
        SUM_T right = *(const ITEM_T *)amp_mm_at(b, p, j);
        sum += (x * left) * (y * right);
      }
      if (sum_first)
        sum =
            how & AMP_OVERWRITE ? alpha * sum : alpha * sum + beta * (SUM_T)*to;
      *to = (ITEM_T)sum;
    }
}
