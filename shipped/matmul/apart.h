#pragma once
#include "views.h"

/* The addresses from `begin` up to `end`. */
typedef struct {
  __UINTPTR_TYPE__ begin, end;
} amp_mm_span;

/* The least span that holds a matrix that is no table. */
AMP_MM_INLINE amp_mm_span amp_mm_hull(const amp_matrix *m) {
  ptrdiff_t down = (m->rows - 1) * m->row_step * m->size;
  ptrdiff_t across = (m->columns - 1) * m->column_step * m->size;
  amp_mm_span hull;
  hull.begin = (__UINTPTR_TYPE__)amp_mm_at(m, 0, 0) +
               (__UINTPTR_TYPE__)(amp_mm_min(down, 0) + amp_mm_min(across, 0));
  hull.end = hull.begin + (__UINTPTR_TYPE__)(amp_mm_abs(down) +
                                             amp_mm_abs(across) + m->size);
  return hull;
}

/* The longer of the steps that a matrix takes, in bytes. */
AMP_MM_INLINE ptrdiff_t amp_mm_pitch(const amp_matrix *m) {
  return m->size * amp_mm_max(m->rows > 1 ? amp_mm_abs(m->row_step) : 0,
                              m->columns > 1 ? amp_mm_abs(m->column_step) : 0);
}

/* The bytes that a matrix spans in each line of an array with this pitch. */
AMP_MM_INLINE ptrdiff_t amp_mm_width(const amp_matrix *m, ptrdiff_t pitch) {
  ptrdiff_t down = amp_mm_abs(m->row_step) * m->size;
  ptrdiff_t across = amp_mm_abs(m->column_step) * m->size;
  return (down == pitch ? 0 : (m->rows - 1) * down) +
         (across == pitch ? 0 : (m->columns - 1) * across) + m->size;
}

/* Whether two matrices share nothing. Blocks of one array whose hulls meet
   must lie side by side. */
AMP_MM_INLINE int amp_mm_disjoint(const amp_matrix *x, const amp_matrix *y) {
  amp_mm_span p = amp_mm_hull(x), q = amp_mm_hull(y);
  if (__builtin_expect(p.end <= q.begin || q.end <= p.begin, 1))
    return 1;
  ptrdiff_t pitch = amp_mm_max(amp_mm_pitch(x), amp_mm_pitch(y));
  if (!pitch)
    return 0;
  ptrdiff_t shift = (ptrdiff_t)(q.begin - p.begin) % pitch;
  shift += shift < 0 ? pitch : 0;
  return amp_mm_width(x, pitch) <= shift &&
         shift + amp_mm_width(y, pitch) <= pitch;
}

/* Whether no two elements of a matrix that is no table are the same. */
AMP_MM_INLINE int amp_mm_distinct(const amp_matrix *m) {
  ptrdiff_t down = amp_mm_abs(m->row_step), across = amp_mm_abs(m->column_step);
  return ((across || m->columns == 1) &&
          (down > (m->columns - 1) * across || m->rows == 1)) ||
         (down && across > (m->rows - 1) * down);
}

AMP_MM_INLINE int amp_mm_clear_of(amp_matrix c, amp_matrix x) {
  if (!c.line && !x.line)
    return amp_mm_disjoint(&c, &x);
  /* Only copies have their address taken, so that views stay in registers. */
  amp_matrix both[2] = {c, x};
  return (c.line ? c.tables : x.tables)->apart(both, both + 1);
}

/* Whether none is empty, and each element of c is c's alone. If in doubt, no.
 */
AMP_MM_INLINE int amp_apart(amp_matrix c, amp_matrix a, amp_matrix b) {
  return !amp_mm_is_empty(&c) && !amp_mm_is_empty(&a) && !amp_mm_is_empty(&b) &&
         (c.line || amp_mm_distinct(&c)) && amp_mm_clear_of(c, a) &&
         amp_mm_clear_of(c, b);
}
