#include "common.h"

#define AMP_LANES 16

/* The trips that an OpenMP thread takes at a time. */
#define AMP_CHUNK 256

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

/* Whether a word has its top bit set. They fill a multiple of 32 bytes. */
AMP_MATH_INLINE int amp_any_top_bit(const void *words, unsigned size,
                                    __UINT64_TYPE__ tops) {
  typedef __UINT64_TYPE__ part __attribute__((__vector_size__(32)));
  part all = {0}, each;
#pragma GCC unroll 4
  for (unsigned at = 0; at < size; at += sizeof each) {
    __builtin_memcpy(&each, (const char *)words + at, sizeof each);
    all |= each;
  }
#if defined(__AVX__)
  typedef float floats __attribute__((__vector_size__(32)));
  return __builtin_ia32_movmskps256((floats)all) & (tops << 32 ? 0xff : 0xaa);
#else
  return ((all[0] | all[2]) | (all[1] | all[3])) & tops ? 1 : 0;
#endif
}

typedef struct {
  __UINT32_TYPE__ in_float[AMP_LANES];
  __UINT64_TYPE__ in_double[AMP_LANES];
  /* Known when it is compiled, so that an unused half costs nothing. */
  int has_floats, has_doubles;
} amp_misses_by_lane;

AMP_MATH_INLINE void amp_set_aside(amp_misses *out, amp_misses_by_lane *lanes,
                                   int lane) {
  const amp_misses own = *out;
  lanes->has_floats |= !__builtin_constant_p(own.in_float) || own.in_float;
  lanes->has_doubles |= !__builtin_constant_p(own.in_double) || own.in_double;
  lanes->in_float[lane] = own.in_float, out->in_float = 0;
  lanes->in_double[lane] = own.in_double, out->in_double = 0;
}

AMP_MATH_INLINE void amp_gather(amp_misses *out,
                                const amp_misses_by_lane *lanes) {
  if ((lanes->has_floats &&
       amp_any_top_bit(lanes->in_float, sizeof lanes->in_float,
                       0x8000000080000000u)) ||
      (lanes->has_doubles &&
       amp_any_top_bit(lanes->in_double, sizeof lanes->in_double,
                       0x8000000000000000u)))
    out->in_float = ~0u;
}

/* As AMP_EACH_LANE, for a statement that notes its misses in `out`. Each lane
   keeps its own, since a compiler would join them by many shuffles. */
#define AMP_EACH_CHECKED_LANE(counter, out)                                    \
  for (amp_misses_by_lane amp_each,                                            \
       *amp_once =                                                             \
           (amp_each.has_floats = amp_each.has_doubles = 0, &amp_each);        \
       amp_once;                                                               \
       amp_once = 0, counter -= AMP_LANES, amp_gather(&(out), &amp_each))      \
    AMP_SIDE_BY_SIDE                                                           \
  for (int amp_lane = 0; amp_lane < AMP_LANES;                                 \
       amp_set_aside(&(out), &amp_each, amp_lane++), counter++)

typedef struct {
  __UINTPTR_TYPE__ begin, end;
} amp_bytes;

AMP_MATH_INLINE amp_bytes amp_bytes_of(__UINTPTR_TYPE__ a, __UINTPTR_TYPE__ b,
                                       __SIZE_TYPE__ size) {
  const amp_bytes all = {a < b ? a : b, (a < b ? b : a) + size};
  return all;
}

/* Those of the elements from a to b. */
#define AMP_BYTES(a, b)                                                        \
  amp_bytes_of((__UINTPTR_TYPE__)(&(a)), (__UINTPTR_TYPE__)(&(b)), sizeof(a))

AMP_MATH_INLINE int amp_share_none(amp_bytes a, amp_bytes b) {
  return a.end <= b.begin || b.end <= a.begin;
}

/* Whether the elements from a to b share no byte with those from c to d. */
#define AMP_APART(a, b, c, d) amp_share_none(AMP_BYTES(a, b), AMP_BYTES(c, d))

#define AMP_NO_BYTES {~(__UINTPTR_TYPE__)0, 0}

AMP_MATH_INLINE int amp_cover(amp_bytes *hull, amp_bytes more) {
  hull->begin = more.begin < hull->begin ? more.begin : hull->begin;
  hull->end = more.end > hull->end ? more.end : hull->end;
  return 1;
}

/* Widens a hull to the elements from a to b. It is always true. */
#define AMP_COVER(hull, a, b) amp_cover(&(hull), AMP_BYTES(a, b))

#define AMP_COVER_ONE(hull, a) AMP_COVER(hull, a, a)

/* Whether the hulls that are written, which come first, meet no other. */
AMP_MATH_INLINE int amp_are_apart(const amp_bytes *hulls, int written,
                                  int count) {
  for (int i = 0; i < written; i++)
    for (int j = i + 1; j < count; j++)
      if (!amp_share_none(hulls[i], hulls[j]))
        return 0;
  return 1;
}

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
