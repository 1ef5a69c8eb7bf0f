#include "common.h"

#define AMP_LANES 16

/* Runs the statement after it for the next AMP_LANES values of the counter,
   side by side, and leaves the counter as it was. Unrolling first would keep
   either compiler from vectorising. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define AMP_SIDE_BY_SIDE                                                       \
  _Pragma("clang loop vectorize(assume_safety) unroll(disable)")               \
      _Pragma("clang loop vectorize_width(16)")
#else
#define AMP_SIDE_BY_SIDE _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif
#define AMP_EACH_LANE(counter)                                                 \
  for (int amp_once = 1; amp_once; amp_once = 0, counter -= AMP_LANES)         \
    AMP_SIDE_BY_SIDE                                                           \
  for (int amp_lane = 0; amp_lane < AMP_LANES; amp_lane++, counter++)

AMP_MATH_INLINE int amp_spans_apart(__UINTPTR_TYPE__ a, __UINTPTR_TYPE__ b,
                                    __SIZE_TYPE__ size, __UINTPTR_TYPE__ c,
                                    __UINTPTR_TYPE__ d,
                                    __SIZE_TYPE__ other_size) {
  return (a < b ? b : a) + size <= (c < d ? c : d) ||
         (c < d ? d : c) + other_size <= (a < b ? a : b);
}

/* Whether the elements from a to b share no byte with those from c to d. */
#define AMP_APART(a, b, c, d)                                                  \
  amp_spans_apart((__UINTPTR_TYPE__)(&(a)), (__UINTPTR_TYPE__)(&(b)),          \
                  sizeof(a), (__UINTPTR_TYPE__)(&(c)),                         \
                  (__UINTPTR_TYPE__)(&(d)), sizeof(c))

/* Lets gcc do at -O2 what it does at -O3: vectorise loops of any length, behind
   its own tests for overlap. It changes no result. Before gcc 12, the attribute
   could also undo the flags of the build. */
#if defined(__clang__) || __GNUC__ < 12 || !defined(__OPTIMIZE__)
#define AMP_VECTORISE
#else
#define AMP_VECTORISE                                                          \
  __attribute__((__optimize__("tree-vectorize", "vect-cost-model=dynamic")))
#endif

/* Lets gcc compute both sides of a condition, which a vector loop must. Only
   the floating-point status flags can tell. */
#if defined(__clang__) || __GNUC__ < 12 || !defined(__OPTIMIZE__)
#define AMP_VECTORISE_CONDITIONS
#else
#define AMP_VECTORISE_CONDITIONS                                               \
  __attribute__((__optimize__("tree-vectorize", "vect-cost-model=dynamic",     \
                              "no-trapping-math")))
#endif

/* Has gcc compile the function for AVX2 too, and choose when the program
   starts. Neither form fuses a multiplication, so both give the same bits. */
#if defined(__x86_64__) && defined(__gnu_linux__) && defined(__OPTIMIZE__) &&  \
    !defined(__clang__) && !defined(__AVX__) &&                                \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define AMP_ALSO_FOR_AVX2 __attribute__((__target_clones__("avx2", "default")))
#else
#define AMP_ALSO_FOR_AVX2
#endif
