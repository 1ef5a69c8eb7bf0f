#pragma once
#include "fixed.h"

/* A matrix product keeps a square of sums in registers. A last square overlaps
   the one before it. */
#ifdef __arm__
#define AMP_Q_TILE 2
#else
#define AMP_Q_TILE 4
#endif
#define AMP_Q_TILE_AT(next, end)                                               \
  ((next) + AMP_Q_TILE <= (end) ? (next) : (end) - AMP_Q_TILE)
#define AMP_Q_OVER_TILE                                                        \
  for (unsigned char amp_row = 0; amp_row < AMP_Q_TILE; amp_row++)             \
    for (unsigned char amp_column = 0; amp_column < AMP_Q_TILE; amp_column++)

/* A factor, by three of its elements: the first, the one in the next row or
   column of the product, and the next one that a sum takes. */
#include <stddef.h>
typedef struct {
  const int32_t *first, *across, *along;
} amp_q_factor;

#define AMP_Q_BYTES(from, to) ((const char *)(to) - (const char *)(from))
#define AMP_Q_AT(p, n, step)                                                   \
  (*(const int32_t *)(const void *)((p) + (n) * (step)))
#if AMP_Q_TILE == 4
#define AMP_Q_ROWS(each) each(0) each(1) each(2) each(3)
#define AMP_Q_COLUMNS(each, r) each(r, 0) each(r, 1) each(r, 2) each(r, 3)
#else
#define AMP_Q_ROWS(each) each(0) each(1)
#define AMP_Q_COLUMNS(each, r) each(r, 0) each(r, 1)
#endif
#define AMP_Q_ZERO(r, c) int32_t amp_s##r##c = 0;
#define AMP_Q_ZERO_ROW(r) AMP_Q_COLUMNS(AMP_Q_ZERO, r)
#define AMP_Q_LOAD(c) const int32_t amp_b##c = AMP_Q_AT(right, c, right_step);
/* The barrier keeps gcc from starting all products at once, which would spill.
 */
#define AMP_Q_ADD(r, c)                                                        \
  amp_s##r##c += amp_mulh(x, amp_b##c);                                        \
  __asm__ volatile("" : "+r"(amp_s##r##c));
#define AMP_Q_ADD_ROW(r)                                                       \
  x = AMP_Q_AT(left, r, left_step) >> shift;                                   \
  AMP_Q_COLUMNS(AMP_Q_ADD, r)
#define AMP_Q_KEEP(r, c) sums[r][c] = amp_s##r##c;
#define AMP_Q_KEEP_ROW(r) AMP_Q_COLUMNS(AMP_Q_KEEP, r)

/* gcc takes a loop to be short, and would give its registers to other code. */
#if __GNUC__ >= 9
#define AMP_Q_LONG_LOOP(goes_on)                                               \
  __builtin_expect_with_probability(goes_on, 1, 0.99)
#else
#define AMP_Q_LONG_LOOP(goes_on) (goes_on)
#endif

/* The sums of the high words of (a >> shift) * b, from that row and column on.
   They are named one by one, so that they stay in registers. */
static inline __attribute__((always_inline)) void
amp_q_tile(int32_t sums[AMP_Q_TILE][AMP_Q_TILE], amp_q_factor a, ptrdiff_t row,
           amp_q_factor b, ptrdiff_t column, ptrdiff_t count, int shift) {
  ptrdiff_t left_step = AMP_Q_BYTES(a.first, a.across), k;
  ptrdiff_t right_step = AMP_Q_BYTES(b.first, b.across);
  AMP_Q_ROWS(AMP_Q_ZERO_ROW)
  for (k = 0; AMP_Q_LONG_LOOP(k < count); k++) {
    const char *left = (const char *)a.first + row * left_step +
                       k * AMP_Q_BYTES(a.first, a.along);
    const char *right = (const char *)b.first + column * right_step +
                        k * AMP_Q_BYTES(b.first, b.along);
    int32_t x;
    AMP_Q_ROWS(AMP_Q_LOAD)
    AMP_Q_ROWS(AMP_Q_ADD_ROW)
  }
  AMP_Q_ROWS(AMP_Q_KEEP_ROW)
}
