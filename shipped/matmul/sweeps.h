#pragma once
#include "machine.h"

/* Defines y += alpha * m * x for a matrix of I and vectors of T, as dot
   products with rows or as sums of columns, four lines at a time. In order, the
   matrix is multiplied by `scale` instead, and a dot product has one lane. */
// clang-format off
#define AMP_MM_SWEEPS(name, target, in_order, bytes, I, T)                     \
  typedef AMP_MM_VECTOR(T, bytes) name##_sums;                                 \
  typedef AMP_MM_VECTOR(I, bytes / sizeof(T) * sizeof(I)) name##_items;        \
  AMP_MM_INLINE target void name##_rows(int count, ptrdiff_t k, T scale,       \
                                        const I *m, ptrdiff_t pitch,           \
                                        const T *x, T *y) {                    \
    typedef AMP_MM_VECTOR(T, 16) Half;                                         \
    const int lanes = bytes / (int)sizeof(T), ways = count == 1 ? 4 : 2;       \
    const name##_sums zero = {0};                                              \
    name##_sums s[4][4];                                                       \
    T total[4];                                                                \
    ptrdiff_t p = 0;                                                           \
    AMP_MM_EACH(i, count) total[i] = in_order ? y[i] : 0;                      \
    if (!in_order && k >= lanes) {                                             \
      AMP_MM_FUSE                                                              \
      AMP_MM_EACH(i, count) AMP_MM_EACH(v, ways) s[i][v] = zero;               \
      AMP_MM_EACH(pass, 2) {                                                   \
        int width = pass ? 1 : ways;                                           \
        AMP_MM_ROLLED for (; p + width * lanes <= k; p += width * lanes)       \
          AMP_MM_EACH(v, width) {                                              \
            name##_sums next = *(const name##_sums *)(x + p + v * lanes);      \
            AMP_MM_HOLD(next, next, next);                                     \
            AMP_MM_EACH(i, count)                                              \
              s[i][v] += next * AMP_MM_LOAD(name, m + i * pitch + p + v * lanes); \
          }                                                                    \
      }                                                                        \
      AMP_MM_EACH(i, count) {                                                  \
        union { name##_sums whole; Half halves[bytes / 16]; } sum = {s[i][0]}; \
        AMP_MM_EACH(v, ways - 1) sum.whole += s[i][v + 1];                     \
        Half half = sum.halves[0];                                             \
        if (bytes > 16) half += sum.halves[bytes / 16 - 1];                    \
        total[i] = half[0];                                                    \
        AMP_MM_EACH(v, 16 / (int)sizeof(T) - 1) total[i] += half[v + 1];       \
      }                                                                        \
    }                                                                          \
    AMP_MM_ROLLED for (; p < k; p++) AMP_MM_EACH(i, count) {                   \
      T sum = total[i];                                                        \
      sum += (in_order ? scale : 1) * (T)m[i * pitch + p] * x[p];              \
      if (in_order) AMP_MM_HOLD(sum, sum, sum);                                \
      total[i] = sum;                                                          \
    }                                                                          \
    AMP_MM_EACH(i, count) y[i] = in_order ? total[i] : y[i] + scale * total[i];\
  }                                                                            \
  AMP_MM_INLINE target void name##_columns(int count, ptrdiff_t n, T scale,    \
                                           const I *m, ptrdiff_t pitch,        \
                                           const T *x, T *y) {                 \
    const int lanes = bytes / (int)sizeof(T);                                  \
    T by[4], each = in_order ? scale : 1;                                      \
    ptrdiff_t j = 0;                                                           \
    AMP_MM_EACH(i, count) by[i] = in_order ? x[i] : scale * x[i];              \
    AMP_MM_ROLLED for (; j + lanes <= n; j += lanes) {                         \
      name##_sums sum = *(name##_sums *)(y + j);                               \
      AMP_MM_EACH(i, count) {                                                  \
        name##_sums next = each * AMP_MM_LOAD(name, m + i * pitch + j);        \
        if (in_order) { sum += next * by[i]; }                                 \
        else { AMP_MM_FUSE sum += next * by[i]; }                              \
      }                                                                        \
      *(name##_sums *)(y + j) = sum;                                           \
    }                                                                          \
    AMP_MM_ROLLED for (; j < n; j++) {                                         \
      T sum = y[j];                                                            \
      AMP_MM_EACH(i, count) sum += each * (T)m[i * pitch + j] * by[i];         \
      y[j] = sum;                                                              \
    }                                                                          \
  }                                                                            \
  AMP_MM_CALLED target void name(int by_rows, ptrdiff_t lines, ptrdiff_t n,    \
                                 T scale, const I *m, ptrdiff_t pitch,         \
                                 const T *x, T *y) {                           \
    ptrdiff_t i = 0;                                                           \
    for (; by_rows && i + 4 <= lines; i += 4)                                  \
      name##_rows(4, n, scale, m + i * pitch, pitch, x, y + i);                \
    for (; by_rows && i < lines; i++)                                          \
      name##_rows(1, n, scale, m + i * pitch, pitch, x, y + i);                \
    for (; i + 4 <= lines; i += 4)                                             \
      name##_columns(4, n, scale, m + i * pitch, pitch, x + i, y);             \
    for (; i < lines; i++)                                                     \
      name##_columns(1, n, scale, m + i * pitch, pitch, x + i, y);             \
  }
#define AMP_MM_LOAD(name, from)                                                \
  __builtin_convertvector(*(const name##_items *)(from), name##_sums)
// clang-format on
