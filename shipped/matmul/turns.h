#pragma once
#include "machine.h"

/* Store the transpose of a square. Compilers make shuffles of these. */
typedef AMP_MM_VECTOR(double, 16) amp_mm_pair;
AMP_MM_INLINE void amp_mm_turn_double(const amp_mm_pair *x, double *to,
                                      ptrdiff_t pitch) {
  amp_mm_pair first = {x[0][0], x[1][0]}, second = {x[0][1], x[1][1]};
  *(amp_mm_pair *)to = first;
  *(amp_mm_pair *)(to + pitch) = second;
}

typedef AMP_MM_VECTOR(float, 16) amp_mm_quad;
AMP_MM_INLINE void amp_mm_turn_float(const amp_mm_quad *x, float *to,
                                     ptrdiff_t pitch) {
  AMP_MM_EACH(half, 2) {
    int i = 2 * half, j = i + 1;
    amp_mm_quad p = {x[0][i], x[1][i], x[0][j], x[1][j]};
    amp_mm_quad q = {x[2][i], x[3][i], x[2][j], x[3][j]};
    AMP_MM_HOLD(p, x[0], x[1]);
    AMP_MM_HOLD(q, x[2], x[3]);
    amp_mm_quad first = {p[0], p[1], q[0], q[1]};
    amp_mm_quad second = {p[2], p[3], q[2], q[3]};
    *(amp_mm_quad *)(to + i * pitch) = first;
    *(amp_mm_quad *)(to + j * pitch) = second;
  }
}
