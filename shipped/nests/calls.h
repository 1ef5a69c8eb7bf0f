/* What the calls in a patch need besides the kernels. */
#pragma once
#include "../matmul/entry.h"

/* The elements of an array. */
#define AMP_LENGTH(array) ((ptrdiff_t)(sizeof(array) / sizeof((array)[0])))

/* The trips of a loop that covers a distance in steps. */
static inline ptrdiff_t amp_trips(ptrdiff_t distance, ptrdiff_t step) {
  return (distance + step - 1) / step;
}

/* Whether no index of a matrix wraps around in `unsigned`. */
static inline int amp_fits_unsigned(ptrdiff_t first, ptrdiff_t rows,
                                    ptrdiff_t row_step, ptrdiff_t columns,
                                    ptrdiff_t column_step) {
  double start = (double)first, down = (double)(rows - 1) * (double)row_step,
         across = (double)(columns - 1) * (double)column_step;
  return start + (down < 0 ? down : 0) + (across < 0 ? across : 0) >= 0 &&
         start + (down > 0 ? down : 0) + (across > 0 ? across : 0) <= ~0u;
}

/* Room for `amp_delete` to free; null if there is none. */
static inline void *amp_new(ptrdiff_t rows, ptrdiff_t columns, size_t size) {
  size_t bytes;
  if (rows <= 0 || columns <= 0 ||
      __builtin_mul_overflow((size_t)rows, (size_t)columns, &bytes) ||
      __builtin_mul_overflow(bytes, size, &bytes))
    return NULL;
  return __builtin_malloc(bytes);
}
static inline void amp_delete(void *room) { __builtin_free(room); }

static inline double *amp_new_doubles(ptrdiff_t rows, ptrdiff_t columns) {
  return (double *)amp_new(rows, columns, sizeof(double));
}

static inline float *amp_new_floats(ptrdiff_t rows, ptrdiff_t columns) {
  return (float *)amp_new(rows, columns, sizeof(float));
}

/* Multiplies and gives true, unless a matrix is empty or c overlaps another. */
#define AMP_DEFINE_MULTIPLY(name, kernel, real)                                \
  static inline __attribute__((always_inline, unused)) int name(               \
      real alpha, amp_matrix a, amp_matrix b, real beta, amp_matrix c,         \
      unsigned how) {                                                          \
    if (!amp_apart(c, a, b))                                                   \
      return 0;                                                                \
    kernel(alpha, a, b, beta, c, how);                                         \
    return 1;                                                                  \
  }

AMP_DEFINE_MULTIPLY(amp_multiply_double, amp_matmul_double, double)

AMP_DEFINE_MULTIPLY(amp_multiply_float, amp_matmul_float, float)

AMP_DEFINE_MULTIPLY(amp_multiply_mixed, amp_matmul_mixed, double)

#ifdef __cplusplus
/* Lets a `const` matrix give the address of an element, to be read. */
extern "C++" template <class T> inline T &amp_mutable(const T &matrix) {
  return const_cast<T &>(matrix);
}
#endif

#ifdef __cplusplus
/* For templates. Any type but float and double has an empty view. */
extern "C++" {
template <class T> struct amp_is_real {
  enum { value = 0 };
};
template <> struct amp_is_real<float> {
  enum { value = 1 };
};
template <> struct amp_is_real<double> {
  enum { value = 1 };
};
template <class T>
inline amp_matrix amp_view(const T *first, ptrdiff_t rows, ptrdiff_t columns,
                           ptrdiff_t row_step, ptrdiff_t column_step) {
  return amp_mm_view(first, sizeof(T), rows * amp_is_real<T>::value, columns,
                     row_step, column_step);
}
template <class T> inline int amp_has_reals(const T *) {
  return amp_is_real<T>::value;
}
}
static inline void amp_matmul_any(double alpha, amp_matrix a, amp_matrix b,
                                  double beta, amp_matrix c, unsigned how) {
  if (c.size == sizeof(float))
    amp_matmul_float((float)alpha, a, b, (float)beta, c, how);
  else
    amp_matmul_double(alpha, a, b, beta, c, how);
}
AMP_DEFINE_MULTIPLY(amp_multiply_any, amp_matmul_any, double)
#endif

#define amp_view_rows(table, first_row, first_column, rows, columns)           \
  amp_mm_rows(sizeof((table)[0][0]), table, first_row, first_column,           \
              (rows) * amp_has_reals(0 ? &(table)[0][0] : NULL), columns)
