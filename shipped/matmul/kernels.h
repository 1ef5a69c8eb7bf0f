#pragma once
#include "job.h"

/* For each width, the fast kernels and those that sum in order. */
#define AMP_MM_WIDTH_SUM_T(bytes, least, fast, exact)                          \
  typedef AMP_MM_VECTOR(SUM_T, bytes) amp_mm_SUM_T_v##bytes;                   \
  AMP_MM_TILE(amp_mm_SUM_T_tile##bytes, least, amp_mm_job_SUM_T, SUM_T,        \
              amp_mm_SUM_T_v##bytes)                                           \
  AMP_MM_FAMILY(amp_mm_SUM_T_fast##bytes, fast AMP_MM_FUSING, 0,               \
                amp_mm_SUM_T_tuning##bytes, amp_mm_SUM_T_tile##bytes,          \
                amp_mm_job_SUM_T, amp_mm_kernels_SUM_T, SUM_T,                 \
                amp_mm_SUM_T_v##bytes)                                         \
  AMP_MM_FAMILY(amp_mm_SUM_T_exact##bytes, exact, 1,                           \
                amp_mm_SUM_T_tuning##bytes, amp_mm_SUM_T_tile##bytes,          \
                amp_mm_job_SUM_T, amp_mm_kernels_SUM_T, SUM_T,                 \
                amp_mm_SUM_T_v##bytes)
#ifdef __aarch64__
static const amp_mm_tuning amp_mm_SUM_T_tuning16 = {TUNING_NEON};
#else
static const amp_mm_tuning amp_mm_SUM_T_tuning16 = {TUNING_SSE2};
#endif
AMP_MM_WIDTH_SUM_T(16, , , )
#if AMP_MM_PICKS || AMP_MM_BYTES >= 32
static const amp_mm_tuning amp_mm_SUM_T_tuning32 = {TUNING_AVX2};
AMP_MM_WIDTH_SUM_T(32, AMP_MM_FOR("avx"), AMP_MM_FOR("avx2,fma"),
                   AMP_MM_FOR("avx2"))
#endif
#if AMP_MM_PICKS || AMP_MM_BYTES >= 64
static const amp_mm_tuning amp_mm_SUM_T_tuning64 = {TUNING_AVX512};
AMP_MM_WIDTH_SUM_T(64, AMP_MM_FOR("avx512f"), AMP_MM_FOR("avx512f") AMP_MM_WIDE,
                   AMP_MM_FOR("avx512f") AMP_MM_WIDE)
#endif
/* The widest kernels that run here and fit in n columns. Sums in order never
   get an FMA that the flags do not name, and AVX-512 has one. */
AMP_MM_INLINE const amp_mm_kernels_SUM_T *amp_mm_pick_SUM_T(ptrdiff_t n,
                                                            int in_order) {
  ptrdiff_t bytes = n * (ptrdiff_t)sizeof(SUM_T);
#if AMP_MM_PICKS || AMP_MM_BYTES >= 64
  if (bytes >= 64 && !(in_order && AMP_MM_PICKS) && AMP_MM_RUNS_64)
    return in_order ? &amp_mm_SUM_T_exact64 : &amp_mm_SUM_T_fast64;
#endif
#if AMP_MM_PICKS || AMP_MM_BYTES >= 32
  if (bytes >= 32 && AMP_MM_RUNS_32)
    return in_order ? &amp_mm_SUM_T_exact32 : &amp_mm_SUM_T_fast32;
#endif
  (void)bytes;
  return in_order ? &amp_mm_SUM_T_exact16 : &amp_mm_SUM_T_fast16;
}
