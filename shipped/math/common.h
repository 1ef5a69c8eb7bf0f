#pragma once

#define AMP_MATH_INLINE static inline __attribute__((__always_inline__))

/* A `_lane` function has no branch, so that loops of it vectorise. An argument
   outside its range sets a top bit here, and its result is then of no use. */
typedef struct {
  __UINT32_TYPE__ in_float;
  __UINT64_TYPE__ in_double;
} amp_misses;

AMP_MATH_INLINE int amp_missed(amp_misses out) {
  __UINT64_TYPE__ bits = (__UINT64_TYPE__)out.in_float << 32 | out.in_double;
#if defined(__clang__)
  /* Knowing that one bit counts, it would break up the loop's chain of ORs. */
  __asm__("" : "+r"(bits));
#endif
  return bits >> 63 != 0;
}

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) ||                 \
    __FLT_EVAL_METHOD__ == 2
/* Zero, which the compiler cannot know. gcc would fold it if it were const. */
extern unsigned amp_unknown_zero;
__attribute__((__weak__, __used__)) unsigned amp_unknown_zero = 0;
#define AMP_ZERO amp_unknown_zero
#else
#define AMP_ZERO 0u
#endif

#if defined(__clang__)
#define AMP_IN_THIS_ORDER _Pragma("clang fp reassociate(off)")
#else
#define AMP_IN_THIS_ORDER
#endif
