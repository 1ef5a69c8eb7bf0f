#pragma once
/* The micro-benchmarks, as a program. Each line that it prints is a name, a
   size and nanoseconds. With an argument it also measures the caches. */
#include "machine.h"
#include "stopwatch.h"

/* The least time of several runs, for each of `count` steps. */
static void amp_mm_report(const char *name, long size, void (*run)(long),
                          long count, int steps) {
  double least = 1e9;
  for (int round = 0; round < 9; round++) {
    double start = amp_mm_seconds();
    run(count);
    double taken = amp_mm_seconds() - start;
    least = taken < least ? taken : least;
  }
  printf("%s %ld %g\n", name, size, least * 1e9 / (double)count / steps);
}

#ifdef __aarch64__
#define AMP_MM_USE(value) __asm__ volatile("" : "+w"(value))
#elif defined(__SSE2__)
#define AMP_MM_USE(value) __asm__ volatile("" : "+v"(value))
#else
#define AMP_MM_USE(value) __asm__ volatile("" : "+m"(value))
#endif

/* The kernels stop at 16, as gcc takes twice as long over them with more. */
#ifndef __clang__
#undef AMP_MM_UNROLLED
#define AMP_MM_UNROLLED _Pragma("GCC unroll 32")
#endif

/* Independent chains of multiply-adds. One gives the latency, enough of them
   the throughput, and too many spill. If `split`, the two are never fused. */
// clang-format off
#define AMP_MM_CHAINS(name, target, bytes, chains, split)                      \
  AMP_MM_CALLED target AMP_MM_FUSING void name(long count) {                   \
    AMP_MM_FUSE                                                                \
    typedef AMP_MM_VECTOR(double, bytes) V;                                    \
    V s[chains], x = {0};                                                      \
    AMP_MM_USE(x);                                                             \
    AMP_MM_EACH(i, chains) s[i] = x;                                           \
    for (; count > 0; count--) AMP_MM_EACH(i, chains) {                        \
      V sum = s[i] * x;                                                        \
      if (split) AMP_MM_USE(sum);                                              \
      sum += x;                                                                \
      AMP_MM_USE(sum);                                                         \
      s[i] = sum;                                                              \
    }                                                                          \
  }
#define AMP_MM_CORE(name, target, bytes)                                       \
  AMP_MM_CHAINS(name##_split, target, bytes, 1, 1)                             \
  AMP_MM_CHAINS(name##_1, target, bytes, 1, 0)                                 \
  AMP_MM_CHAINS(name##_14, target, bytes, 14, 0)                               \
  AMP_MM_CHAINS(name##_30, target, bytes, 30, 0)                               \
  static void name(void) {                                                     \
    printf("bytes %d 0\n", bytes);                                             \
    amp_mm_report("split", 1, name##_split, 50000, 1);                         \
    amp_mm_report("chains", 1, name##_1, 50000, 1);                            \
    amp_mm_report("chains", 14, name##_14, 20000, 14);                         \
    amp_mm_report("chains", 30, name##_30, 10000, 30);                         \
  }
// clang-format on
AMP_MM_CORE(amp_mm_core16, , 16)
#if AMP_MM_PICKS || AMP_MM_BYTES >= 32
AMP_MM_CORE(amp_mm_core32, AMP_MM_FOR("avx2,fma"), 32)
#endif
#if AMP_MM_PICKS || AMP_MM_BYTES >= 64
AMP_MM_CORE(amp_mm_core64, AMP_MM_FOR("avx512f") AMP_MM_WIDE, 64)
#endif

static void **volatile amp_mm_place;

static void amp_mm_chase(long count) {
  void **place = amp_mm_place;
  while (count--)
    place = (void **)*place;
  amp_mm_place = place;
}

/* Links cells of `cell` bytes into one random cycle, which no prefetcher can
   follow. With a `hop`, each is visited twice, that many bytes apart. */
static void amp_mm_link(char *memory, long bytes, long cell, long hop) {
  for (long i = 0; i < bytes; i += cell)
    *(void **)(memory + i) = memory + i + hop;
  for (long i = bytes / cell - 1; i > 0; i--) {
    void **x = (void **)(memory + i * cell);
    void **y = (void **)(memory + rand() % i * cell), *next = *x;
    *x = *y;
    *y = next;
  }
  for (long i = 0; hop && i < bytes; i += cell)
    *(void **)(memory + i + hop) = memory + i;
  amp_mm_place = (void **)memory;
}

/* A load takes longer once the cycle outgrows a cache, and a second load is
   free only within the line of the first. */
static void amp_mm_caches(void) {
  const long most = 96L << 20;
  char *block = (char *)malloc((size_t)most + 4096);
  if (!block)
    exit(1);
  char *memory = block + -(size_t)block % 4096;
  for (long size = 8192; size < most; size *= 2)
    for (long bytes = size; bytes <= size * 3 / 2; bytes += size / 2) {
      amp_mm_link(memory, bytes, 64, 0);
      amp_mm_chase(bytes / 64 < 400000 ? bytes / 64 : 400000);
      amp_mm_report("load", bytes, amp_mm_chase, 20000, 1);
    }
  for (long hop = 16; hop <= 256; hop *= 2) {
    amp_mm_link(memory, 192 << 10, 512, hop);
    amp_mm_report("hop", hop, amp_mm_chase, 20000, 1);
  }
  free(block);
}

int main(int argc, char **argv) {
  void (*core)(void) = amp_mm_core16;
#if AMP_MM_PICKS || AMP_MM_BYTES >= 32
  core = AMP_MM_RUNS_32 ? amp_mm_core32 : core;
#endif
#if AMP_MM_PICKS || AMP_MM_BYTES >= 64
  core = AMP_MM_RUNS_64 ? amp_mm_core64 : core;
#endif
  core();
  if (argc > 1 && argv[1])
    amp_mm_caches();
  return 0;
}
