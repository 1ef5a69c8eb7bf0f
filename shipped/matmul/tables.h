#pragma once
#include "apart.h"

/* Lists the spans of the lines of a matrix, and gives their number. */
AMP_MM_CALLED ptrdiff_t amp_mm_list_lines(const amp_matrix *m,
                                          amp_mm_span *spans) {
  ptrdiff_t count = 0;
  for (ptrdiff_t i = 0; i < m->rows; i++) {
    ptrdiff_t begin = amp_mm_begin(m, i), end = amp_mm_end(m, i);
    if (begin < end) {
      amp_matrix line = amp_mm_view(amp_mm_at(m, i, begin), m->size, 1,
                                    end - begin, 0, m->column_step);
      spans[count++] = amp_mm_hull(&line);
    }
  }
  return count;
}

/* Shell's sort, which is quick on what an allocator hands out in order. */
AMP_MM_CALLED void amp_mm_sort(amp_mm_span *spans, ptrdiff_t count) {
  ptrdiff_t sorted = 1;
  while (sorted < count && spans[sorted - 1].begin <= spans[sorted].begin)
    sorted++;
  for (ptrdiff_t gap = sorted < count ? count : 1; gap > 1;) {
    gap = gap / 3 + (gap > 2 ? 1 - gap / 3 % 2 : 1);
    for (ptrdiff_t i = gap, j; i < count; i++) {
      amp_mm_span next = spans[i];
      for (j = i; j >= gap && spans[j - gap].begin > next.begin; j -= gap)
        spans[j] = spans[j - gap];
      spans[j] = next;
    }
  }
}

/* Whether the lines of c meet neither each other nor those of x. */
AMP_MM_CALLED int amp_mm_lines_apart(const amp_matrix *c, const amp_matrix *x) {
  amp_matrix written = amp_mm_by_lines(c), read = amp_mm_by_lines(x);
  amp_mm_span few[64], *p = few;
  if (written.rows + read.rows > 64)
    p = (amp_mm_span *)__builtin_calloc((size_t)(written.rows + read.rows),
                                        sizeof *p);
  if (!p)
    return 0;
  ptrdiff_t ours = amp_mm_list_lines(&written, p);
  amp_mm_span *q = p + ours;
  ptrdiff_t theirs = amp_mm_list_lines(&read, q);
  amp_mm_sort(p, ours);
  amp_mm_sort(q, theirs);
  int apart = 1;
  for (ptrdiff_t i = 0, j = 0; apart && i < ours; i++) {
    while (j < theirs && q[j].end <= p[i].begin)
      j++;
    apart = (j == theirs || p[i].end <= q[j].begin) &&
            (i == 0 || p[i - 1].end <= p[i].begin);
  }
  if (p != few)
    __builtin_free(p);
  return apart;
}

/* Turns a table whose lines are evenly spaced into steps. */
AMP_MM_CALLED void amp_mm_flatten(amp_matrix *m) {
  amp_matrix t = amp_mm_by_lines(m);
  __UINTPTR_TYPE__ first = 0, gap = (__UINTPTR_TYPE__)(t.columns * t.size);
  ptrdiff_t begin = amp_mm_max(0, -t.high);
  ptrdiff_t end = amp_mm_min(t.rows, t.columns - t.low);
  if (amp_mm_is_empty(m) || t.low > t.high || begin >= end)
    return;
  for (ptrdiff_t i = begin; i < end; i++) {
    __UINTPTR_TYPE__ line = (__UINTPTR_TYPE__)amp_mm_at(&t, i, 0);
    first = i == begin ? line : first;
    gap = i == begin + 1 ? line - first : gap;
    if (line != first + (__UINTPTR_TYPE__)(i - begin) * gap)
      return;
  }
  if ((ptrdiff_t)gap % t.size)
    return;
  t.data = (const void *)(first - (__UINTPTR_TYPE__)begin * gap);
  t.row_step = (ptrdiff_t)gap / t.size;
  t.line = NULL;
  t.first_item = 0;
  *m = m->column_step ? t : amp_transposed(t);
}

AMP_MM_INLINE amp_matrix
amp_mm_table(const void *table, const void *(*line)(const void *, ptrdiff_t),
             ptrdiff_t size, ptrdiff_t first_row, ptrdiff_t first_column,
             ptrdiff_t rows, ptrdiff_t columns) {
  static const struct amp_mm_tables tables = {amp_mm_lines_apart,
                                              amp_mm_flatten};
  amp_matrix m = amp_mm_view(table, size, rows, columns, 0, 1);
  m.line = line;
  m.tables = &tables;
  m.first_line = first_row;
  m.first_item = first_column;
  return m;
}

#ifdef __cplusplus
extern "C++" {
template <class Table>
static const void *amp_mm_line_of(const void *table, ptrdiff_t row) {
  return &(*static_cast<Table *>(const_cast<void *>(table)))[(size_t)row][0];
}
template <class Row>
static const void *amp_mm_line_at(const void *table, ptrdiff_t row) {
  return &static_cast<Row *>(const_cast<void *>(table))[row][0];
}
template <class Table>
AMP_MM_INLINE amp_matrix amp_mm_rows(ptrdiff_t size, Table &table, ptrdiff_t i,
                                     ptrdiff_t j, ptrdiff_t m, ptrdiff_t n) {
  return amp_mm_table(&table, amp_mm_line_of<Table>, size, i, j, m, n);
}
template <class Row>
AMP_MM_INLINE amp_matrix amp_mm_rows(ptrdiff_t size, Row *table, ptrdiff_t i,
                                     ptrdiff_t j, ptrdiff_t m, ptrdiff_t n) {
  return amp_mm_table((const void *)table, amp_mm_line_at<Row>, size, i, j, m,
                      n);
}
}
#else
static inline const void *amp_mm_line_at(const void *table, ptrdiff_t row) {
  const void *line;
  __builtin_memcpy(&line, (const void *const *)table + row, sizeof line);
  return line;
}
#define amp_mm_rows(size, table, ...)                                          \
  amp_mm_table((const void *)(table), amp_mm_line_at, size, __VA_ARGS__)
#endif

/* (table, first_row, first_column, rows, columns): element (r, c) is
   `table[first_row + r][first_column + c]`. */
#define amp_double_rows(...) amp_mm_rows(sizeof(double), __VA_ARGS__)
#define amp_float_rows(...) amp_mm_rows(sizeof(float), __VA_ARGS__)
