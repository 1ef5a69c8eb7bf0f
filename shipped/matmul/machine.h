#pragma once
#include "views.h"

/* The bytes in the widest vector that the compiler's flags allow. Small cores,
   with 0, take plain loops. */
#if defined(__x86_64__) && defined(__AVX512F__)
#define AMP_MM_BYTES 64
#elif defined(__x86_64__) && defined(__AVX__)
#define AMP_MM_BYTES 32
#elif defined(__SSE2__) || __SIZEOF_POINTER__ >= 8
#define AMP_MM_BYTES 16
#else
#define AMP_MM_BYTES 0
#endif

/* Where the flags name no processor, the kernels are picked at run time. */
#if defined(__x86_64__) && !defined(__FMA__) && !defined(__AVX512F__)
#define AMP_MM_PICKS 1
#define AMP_MM_FOR(features) __attribute__((target(features)))
#define AMP_MM_RUNS_32                                                         \
  (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define AMP_MM_RUNS_64 __builtin_cpu_supports("avx512f")
#else
#define AMP_MM_PICKS 0
#define AMP_MM_FOR(features)
#define AMP_MM_RUNS_32 1
#define AMP_MM_RUNS_64 1
#endif

/* Clang is told to fuse multiplies and adds in a block, gcc in a function. */
#ifdef __clang__
#define AMP_MM_FUSE _Pragma("clang fp contract(fast)")
#define AMP_MM_FUSING
#define AMP_MM_WIDE __attribute__((min_vector_width(512)))
#define AMP_MM_UNROLLED _Pragma("clang loop unroll(full)")
#define AMP_MM_ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define AMP_MM_FUSE
#define AMP_MM_FUSING __attribute__((optimize("fp-contract=fast")))
#define AMP_MM_WIDE
#define AMP_MM_UNROLLED _Pragma("GCC unroll 16")
#define AMP_MM_ROLLED _Pragma("GCC unroll 1")
#endif

/* A loop that is unrolled whole, so that its arrays become registers. */
#define AMP_MM_EACH(i, count)                                                  \
  AMP_MM_UNROLLED for (int i = 0, i##_end = (count); i < i##_end; i++)

/* A vector that is aligned no better than its elements. */
#define AMP_MM_VECTOR(T, bytes)                                                \
  T __attribute__((vector_size(bytes), aligned(sizeof(T))))

/* AMP_MM_ADD is `sum += x * y` with all three in registers, here. This is the
   schedule: left alone, compilers fold a load into every multiply, and spill.
   Only the instruction itself keeps gcc from moving the sums about. */
#if defined(__x86_64__)
#define AMP_MM_HOLD(sum, x, y) __asm__ volatile("" : "+v"(sum) : "v"(x), "v"(y))
#define AMP_MM_FMA(kind, sum, x, y)                                            \
  __asm__ volatile("vfmadd231p" kind " {%2, %1, %0|%0, %1, %2}"                \
                   : "+v"(sum)                                                 \
                   : "v"(x), "v"(y))
#define AMP_MM_ADD(T, sum, x, y)                                               \
  if (AMP_MM_PICKS && sizeof(sum) == 16) {                                     \
    sum += x * y;                                                              \
    AMP_MM_HOLD(sum, x, y);                                                    \
  } else if (sizeof(T) == 8)                                                   \
    AMP_MM_FMA("d", sum, x, y);                                                \
  else                                                                         \
    AMP_MM_FMA("s", sum, x, y)
#else
#define AMP_MM_HOLD(sum, x, y) (void)0
#define AMP_MM_ADD(T, sum, x, y) sum += x * y
#endif
