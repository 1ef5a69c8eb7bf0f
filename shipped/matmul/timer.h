#pragma once
/* Times tunings, as a program. Its arguments are m, n, k, the rounds, and then
   five numbers for each tuning: its index in CANDIDATES, kc, nc, mc and lc.
   They take turns, and for each it prints the best GFLOP/s. */
#include "blocked.h"
#include "stopwatch.h"

#if WIDTH == 64
#define AMP_MM_TIMED AMP_MM_FOR("avx512f") AMP_MM_WIDE
#elif WIDTH == 32
#define AMP_MM_TIMED AMP_MM_FOR("avx2,fma")
#else
#define AMP_MM_TIMED
#endif
typedef AMP_MM_VECTOR(SUM_T, WIDTH) amp_mm_timed;
AMP_MM_TILE(amp_mm_timed_tile, AMP_MM_TIMED, amp_mm_job_SUM_T, SUM_T,
            amp_mm_timed)
#define AMP_MM_DEFINE(index, ...)                                              \
  static const amp_mm_tuning amp_mm_tuning_##index = {__VA_ARGS__};            \
  AMP_MM_FAMILY(amp_mm_family_##index, AMP_MM_TIMED AMP_MM_FUSING, 0,          \
                amp_mm_tuning_##index, amp_mm_timed_tile, amp_mm_job_SUM_T,    \
                amp_mm_kernels_SUM_T, SUM_T, amp_mm_timed)
#define AMP_MM_LIST(index, ...) &amp_mm_family_##index,
CANDIDATES(AMP_MM_DEFINE)
static const amp_mm_kernels_SUM_T *const amp_mm_families[] = {
    CANDIDATES(AMP_MM_LIST)};

static amp_matrix amp_mm_filled(ptrdiff_t rows, ptrdiff_t columns) {
  SUM_T *block = (SUM_T *)malloc((size_t)(rows * columns) * sizeof *block + 64);
  if (!block)
    exit(1);
  SUM_T *items = block + -(size_t)block % 64 / sizeof *block;
  for (ptrdiff_t i = 0; i < rows * columns; i++)
    items[i] = (SUM_T)(i % 101 - 50) / 77;
  return amp_mm_view(items, sizeof *items, rows, columns, columns, 1);
}

int main(int argc, char **argv) {
  int m = atoi(argv[1]), n = atoi(argv[2]), k = atoi(argv[3]);
  int rounds = atoi(argv[4]), count = (argc - 5) / 5;
  amp_matrix a = amp_mm_filled(m, k), b = amp_mm_filled(k, n);
  amp_matrix c = amp_mm_filled(m, n);
  double work = 2e-9 * m * n * k;
  double *best = (double *)calloc((size_t)count, sizeof *best);
  int repeats = 1 + (int)(0.005 / work);
  for (int turn = 0; turn < rounds * count; turn++) {
    char **given = argv + 5 + turn % count * 5;
    amp_mm_kernels_SUM_T kernels = *amp_mm_families[atoi(given[0])];
    amp_mm_tuning tuning = *kernels.tuning;
    tuning.kc = atoi(given[1]), tuning.nc = atoi(given[2]);
    tuning.mc = atoi(given[3]), tuning.lc = atoi(given[4]);
    kernels.tuning = &tuning;
    double start = amp_mm_seconds();
    for (int i = 0; i < repeats; i++)
      if (!amp_mm_blocked_FORMAT(&kernels, 1, &a, &b, 1, &c, 0))
        return 1;
    double rate = work * repeats / (amp_mm_seconds() - start);
    best[turn % count] = rate > best[turn % count] ? rate : best[turn % count];
  }
  for (int i = 0; i < count; i++)
    printf("%g\n", best[i]);
  return 0;
}
