/* The other forms of product, at the sizes of PolyBench's MEDIUM, in GFLOP/s of
   the terms that each has. */
#include "amp_matmul.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { M = 200, N = 240 };
static double a[N * N], b[N * N], c[N * N], *rows[3][N];
static float x[N * N], y[N * N], z[N * N];

#define TIME(name, terms, ...)                                                 \
  do {                                                                         \
    double least = 1e9;                                                        \
    for (int round = 0; round < 100; round++) {                                \
      struct timespec from, to;                                                \
      clock_gettime(CLOCK_MONOTONIC, &from);                                   \
      __VA_ARGS__;                                                             \
      clock_gettime(CLOCK_MONOTONIC, &to);                                     \
      double taken =                                                           \
          (to.tv_sec - from.tv_sec) * 1e9 + to.tv_nsec - from.tv_nsec;         \
      least = taken < least ? taken : least;                                   \
    }                                                                          \
    printf("%-12s %5.1f\n", name, 2.0 * (terms) / least);                      \
  } while (0)

int main(void) {
  for (int i = 0; i < N * N; i++)
    x[i] = y[i] = a[i] = b[i] = drand48();
  for (int i = 0; i < 3 * N; i++)
    rows[i % 3][i / 3] = calloc(N + rand() % 9, sizeof(double));
  amp_matrix A = amp_doubles(a, M, M, M, 1), B = amp_doubles(b, M, N, N, 1);
  amp_matrix C = amp_doubles(c, M, N, N, 1), tall = amp_doubles(a, N, M, M, 1);
  amp_matrix half = amp_lower(amp_doubles(c, N, N, N, 1), 0);
  TIME("gemm", M * M * N, amp_matmul_double(1.5, A, B, 0.5, C, 0));
  TIME("syrk", M * N * (N + 1) / 2,
       amp_matmul_double(1.5, tall, amp_transposed(tall), 0.5, half, 0));
  TIME("trmm", N * M * (M - 1) / 2,
       amp_matmul_double(1, amp_upper(amp_transposed(A), 1), B, 1, C, 0));
  TIME("symm", M * M * N, amp_matmul_double(1.5, amp_lower(A, 0), B, 0.5, C, 0),
       amp_matmul_double(1.5, amp_transposed(amp_lower(A, -1)), B, 1, C, 0));
  TIME("tables", M * M * N,
       amp_matmul_double(1.5, amp_double_rows(rows[0], 0, 0, M, M),
                         amp_double_rows(rows[1], 0, 0, M, N), 0.5,
                         amp_double_rows(rows[2], 0, 0, M, N), 0));
  TIME("in order", M * M * N,
       amp_matmul_double(1.5, A, B, 0.5, C, AMP_IN_ORDER));
  TIME("mixed", M * M * N,
       amp_matmul_mixed(1.5, amp_floats(x, M, M, M, 1),
                        amp_floats(y, M, N, N, 1), 0.5,
                        amp_floats(z, M, N, N, 1), 0));
  return 0;
}
