#pragma once
#include <stddef.h>

#ifdef __OPTIMIZE__
#define AMP_MM_INLINE static inline __attribute__((always_inline, unused))
#else
#define AMP_MM_INLINE static inline __attribute__((unused))
#endif
#define AMP_MM_CALLED static __attribute__((noinline, unused))

/* A view of a matrix. It holds the elements whose `column - row` lies from
   `low` to `high`; the others are never touched. Steps count elements. */
typedef struct amp_matrix {
  const void *data; /* The first element, or a table of lines. */
  ptrdiff_t rows, columns, row_step, column_step, size, low, high;
  /* For tables alone. The lines are the direction whose step is 0. */
  const void *(*line)(const void *, ptrdiff_t);
  const struct amp_mm_tables *tables;
  ptrdiff_t first_line, first_item;
} amp_matrix;
/* Reached through the view, so that only programs with tables have the code. */
struct amp_mm_tables {
  int (*apart)(const amp_matrix *, const amp_matrix *);
  void (*flatten)(amp_matrix *);
};
#define AMP_MM_FAR ((ptrdiff_t)((size_t)-1 / 8))

/* How to multiply; these add up. */
enum {
  AMP_OVERWRITE = 1, /* The old c and beta are ignored. */
  AMP_THREADS = 2,   /* Use OpenMP's threads. */
  AMP_IN_ORDER = 4,  /* Round as `c *= beta; c += alpha * a * b; ...` does, */
  AMP_SUM_FIRST = 8  /* or as `s += a * b; ...; c = alpha * s + beta * c`. */
};

AMP_MM_INLINE ptrdiff_t amp_mm_min(ptrdiff_t x, ptrdiff_t y) {
  return x < y ? x : y;
}
AMP_MM_INLINE ptrdiff_t amp_mm_max(ptrdiff_t x, ptrdiff_t y) {
  return x > y ? x : y;
}
AMP_MM_INLINE ptrdiff_t amp_mm_clamp(ptrdiff_t x, ptrdiff_t from,
                                     ptrdiff_t to) {
  return amp_mm_min(amp_mm_max(x, from), to);
}
AMP_MM_INLINE ptrdiff_t amp_mm_abs(ptrdiff_t x) { return x < 0 ? -x : x; }

AMP_MM_INLINE amp_matrix amp_mm_view(const void *data, ptrdiff_t size,
                                     ptrdiff_t rows, ptrdiff_t columns,
                                     ptrdiff_t row_step,
                                     ptrdiff_t column_step) {
  amp_matrix m = {data,        rows,       columns, row_step, column_step, size,
                  -AMP_MM_FAR, AMP_MM_FAR, NULL,    NULL,     0,           0};
  return m;
}

AMP_MM_INLINE amp_matrix amp_doubles(const double *first, ptrdiff_t rows,
                                     ptrdiff_t columns, ptrdiff_t row_step,
                                     ptrdiff_t column_step) {
  return amp_mm_view(first, sizeof *first, rows, columns, row_step,
                     column_step);
}

AMP_MM_INLINE amp_matrix amp_floats(const float *first, ptrdiff_t rows,
                                    ptrdiff_t columns, ptrdiff_t row_step,
                                    ptrdiff_t column_step) {
  return amp_mm_view(first, sizeof *first, rows, columns, row_step,
                     column_step);
}

AMP_MM_INLINE amp_matrix amp_transposed(amp_matrix m) {
  amp_matrix t = m;
  t.rows = m.columns;
  t.columns = m.rows;
  t.row_step = m.column_step;
  t.column_step = m.row_step;
  t.low = -m.high;
  t.high = -m.low;
  return t;
}

/* The elements with column <= row + d. */
AMP_MM_INLINE amp_matrix amp_lower(amp_matrix m, ptrdiff_t d) {
  m.high = amp_mm_clamp(d, -AMP_MM_FAR, m.high);
  return m;
}

/* The elements with column >= row + d. */
AMP_MM_INLINE amp_matrix amp_upper(amp_matrix m, ptrdiff_t d) {
  m.low = amp_mm_clamp(d, m.low, AMP_MM_FAR);
  return m;
}

AMP_MM_INLINE int amp_mm_is_empty(const amp_matrix *m) {
  return m->rows <= 0 || m->columns <= 0;
}

/* Whether it leaves nothing out. */
AMP_MM_INLINE int amp_mm_is_full(const amp_matrix *m) {
  return m->low <= 1 - m->rows && m->high >= m->columns - 1;
}

/* Whether it came from steps alone, which the compiler can see. */
AMP_MM_INLINE int amp_mm_is_plain(const amp_matrix *m) {
  return !m->line && m->low == -AMP_MM_FAR && m->high == AMP_MM_FAR;
}

/* Whether its lines in memory are columns, and the view whose rows they are. */
AMP_MM_INLINE int amp_mm_is_turned(const amp_matrix *m) {
  return m->line ? !m->column_step
                 : amp_mm_abs(m->row_step) < amp_mm_abs(m->column_step);
}
AMP_MM_INLINE amp_matrix amp_mm_by_lines(const amp_matrix *m) {
  return amp_mm_is_turned(m) ? amp_transposed(*m) : *m;
}

/* A row holds the columns from its begin up to its end. */
AMP_MM_INLINE ptrdiff_t amp_mm_begin(const amp_matrix *m, ptrdiff_t row) {
  return amp_mm_clamp(row + m->low, 0, m->columns);
}
AMP_MM_INLINE ptrdiff_t amp_mm_end(const amp_matrix *m, ptrdiff_t row) {
  return amp_mm_clamp(row + m->high + 1, 0, m->columns);
}

/* The address of an element. The sum is of integers, as the corner of a
   triangle's square may lie outside the array. */
AMP_MM_INLINE void *amp_mm_at(const amp_matrix *m, ptrdiff_t row,
                              ptrdiff_t column) {
  const void *line =
      m->line
          ? m->line(m->data, m->first_line + (m->column_step ? row : column))
          : m->data;
  ptrdiff_t item = m->first_item + row * m->row_step + column * m->column_step;
  return (void *)((__UINTPTR_TYPE__)line + (__UINTPTR_TYPE__)(item * m->size));
}

/* A block of a matrix. */
AMP_MM_INLINE amp_matrix amp_mm_part(const amp_matrix *m, ptrdiff_t row,
                                     ptrdiff_t column, ptrdiff_t rows,
                                     ptrdiff_t columns) {
  amp_matrix part = *m;
  part.rows = rows;
  part.columns = columns;
  part.low += row - column;
  part.high += row - column;
  part.first_line += m->column_step ? row : column;
  part.first_item += row * m->row_step + column * m->column_step;
  return part;
}
