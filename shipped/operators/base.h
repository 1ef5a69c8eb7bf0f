/* What all formats share: types, the core's abilities, wide products. */
#pragma once
#include "placeholders.h"

#if __SIZEOF_INT__ != 4 || __SIZEOF_DOUBLE__ != 8
#error "these operators need an int of 32 bits and a double of 64"
#endif

typedef __UINT32_TYPE__ amp_u32;
typedef __INT32_TYPE__ amp_i32;
typedef __UINT64_TYPE__ amp_u64;
typedef __INT64_TYPE__ amp_i64;

#define AMP_OP_INLINE                                                          \
  static inline __attribute__((__always_inline__, __unused__))
#define AMP_OP_SHARED static __attribute__((__noinline__, __unused__))
#define AMP_OP_RARE(condition) __builtin_expect(!!(condition), 0)

#define AMP_OP_NEAREST 0
#define AMP_OP_TOWARD_ZERO 1
#define AMP_OP_DOWN 2
#define AMP_OP_UP 3
#define AMP_OP_ROUNDING ROUNDING_MODE
#define AMP_OP_DIRECTED (AMP_OP_ROUNDING != AMP_OP_NEAREST)

/* Whether a directed mode rounds a number of this sign away from zero. */
AMP_OP_INLINE int amp_op_away(int negative) {
  return AMP_OP_ROUNDING == (negative ? AMP_OP_DOWN : AMP_OP_UP);
}

/* Whether the core has the instruction. No result depends on it. */
#ifndef AMP_OP_HAS_WIDE_MULTIPLY
#if defined __thumb__ && !defined __thumb2__
#define AMP_OP_HAS_WIDE_MULTIPLY 0
#else
#define AMP_OP_HAS_WIDE_MULTIPLY 1
#endif
#endif

#ifndef AMP_OP_HAS_CLZ
#if (defined __arm__ && !defined __ARM_FEATURE_CLZ) ||                         \
    (defined __riscv && !defined __riscv_zbb)
#define AMP_OP_HAS_CLZ 0
#else
#define AMP_OP_HAS_CLZ 1
#endif
#endif

#ifndef AMP_OP_HAS_DIVIDE
#if (defined __arm__ && !defined __ARM_FEATURE_IDIV) ||                        \
    (defined __riscv && !defined __riscv_div)
#define AMP_OP_HAS_DIVIDE 0
#else
#define AMP_OP_HAS_DIVIDE 1
#endif
#endif

/* Arm shifts an operand for free, and has few registers for constants, so
   there an exponent is best taken out of its word. */
#ifndef AMP_OP_EXTRACTS_FIELDS
#ifdef __arm__
#define AMP_OP_EXTRACTS_FIELDS 1
#else
#define AMP_OP_EXTRACTS_FIELDS 0
#endif
#endif

/* The upper half of a * b. */
AMP_OP_INLINE amp_u32 amp_high32(amp_u32 a, amp_u32 b) {
#if AMP_OP_HAS_WIDE_MULTIPLY
  return (amp_u32)((amp_u64)a * b >> 32);
#else
  amp_u32 a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
  amp_u32 first = a1 * b0 + (a0 * b0 >> 16);
  amp_u32 second = a0 * b1 + (first & 0xffff);
  return a1 * b1 + (first >> 16) + (second >> 16);
#endif
}

AMP_OP_INLINE amp_u64 amp_op_wide(amp_u32 a, amp_u32 b) {
#if AMP_OP_HAS_WIDE_MULTIPLY
  return (amp_u64)a * b;
#else
  return (amp_u64)amp_high32(a, b) << 32 | (amp_u32)(a * b);
#endif
}

/* The upper half of a * b. */
AMP_OP_INLINE amp_u64 amp_high64(amp_u64 a, amp_u64 b) {
  amp_u32 a0 = (amp_u32)a, a1 = (amp_u32)(a >> 32);
  amp_u32 b0 = (amp_u32)b, b1 = (amp_u32)(b >> 32);
  amp_u64 first = amp_op_wide(a1, b0) + amp_high32(a0, b0);
  amp_u64 second = amp_op_wide(a0, b1) + (amp_u32)first;
  return amp_op_wide(a1, b1) + (first >> 32) + (second >> 32);
}
