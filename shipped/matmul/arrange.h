#pragma once
#include "views.h"

/* Exact, and true for a NaN. */
#define amp_mm_differs(x, y) (!((x) >= (y) && (x) <= (y)))

/* The size, in whole units, of the fewest equal pieces of about `most`. */
AMP_MM_INLINE ptrdiff_t amp_mm_even_share(ptrdiff_t all, ptrdiff_t most,
                                          ptrdiff_t unit) {
  ptrdiff_t each = all <= most ? all : (all - 1) / ((all - 1) / most + 1) + 1;
  return (each + unit - 1) / unit * unit;
}

/* Set in `how` once a and b have changed places: alpha then goes with b. */
enum { AMP_MM_TURNED = 16 };

/* Whether each element of a, or of b for AMP_MM_TURNED, is first multiplied by
   alpha. */
AMP_MM_INLINE int amp_mm_scales(unsigned how, unsigned side) {
  return (how & (AMP_IN_ORDER | AMP_SUM_FIRST | AMP_MM_TURNED)) ==
         (AMP_IN_ORDER | side);
}

/* Drops the rows, columns and steps along k that the loops would never touch.
   Of c that is what gets no term, if the product only `adds`. */
AMP_MM_INLINE void amp_mm_trim(amp_matrix *all, int adds) {
  /* For a, b and c: which of i, k and j counts its rows, and its columns. */
  static const int down[3] = {0, 1, 0}, across[3] = {1, 2, 2};
  for (int trimmed = 1; trimmed;) {
    ptrdiff_t from[3] = {0, 0, 0};
    ptrdiff_t to[3] = {all[2].rows, all[0].columns, all[2].columns};
    trimmed = 0;
    for (int x = 0; x < 3; x++) {
      const amp_matrix *m = all + x;
      int r = down[x], c = across[x],
          is_void = m->low > m->high || amp_mm_is_empty(m);
      if (x || adds) {
        from[r] = amp_mm_max(from[r], -m->high);
        to[r] = is_void ? 0 : amp_mm_min(to[r], m->columns - m->low);
      }
      if (x != 1 || adds) {
        from[c] = amp_mm_max(from[c], m->low);
        to[c] = is_void ? 0 : amp_mm_min(to[c], m->rows + m->high);
      }
    }
    for (int x = 0; x < 3; x++) {
      ptrdiff_t rows = amp_mm_max(to[down[x]] - from[down[x]], 0);
      ptrdiff_t columns = amp_mm_max(to[across[x]] - from[across[x]], 0);
      trimmed |= rows != all[x].rows || columns != all[x].columns;
      all[x] = amp_mm_part(all + x, rows ? from[down[x]] : 0,
                           columns ? from[across[x]] : 0, rows, columns);
    }
  }
}

/* Makes a, b and c suit the kernels, which take a triangle as a, a vector as a
   row, and c by rows. If need be they compute the transpose. */
AMP_MM_CALLED unsigned amp_mm_arrange(amp_matrix *all, int adds) {
  amp_matrix *a = all, *b = all + 1, *c = all + 2;
  if (a->columns <= 0 || !amp_mm_is_full(a) || !amp_mm_is_full(b) ||
      !amp_mm_is_full(c))
    amp_mm_trim(all, adds);
  for (int i = 0; i < 3; i++)
    if (all[i].line)
      all[i].tables->flatten(all + i);
  if (c->rows == 1 || c->columns == 1          ? c->rows == 1
      : amp_mm_is_full(a) != amp_mm_is_full(b) ? amp_mm_is_full(b)
                                               : !amp_mm_is_turned(c))
    return 0;
  amp_matrix first = amp_transposed(*b);
  *b = amp_transposed(*a);
  *a = first;
  *c = amp_transposed(*c);
  return AMP_MM_TURNED;
}
