/* The shapes of tests/bench/matmul.sh: c (m by n) += a (m by k) * b (k by n),
   all by rows. */
#pragma once

// clang-format off
#define SQUARES(X)                                                             \
  X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)      \
  X(23) X(32) X(47) X(64) X(100) X(127) X(200) X(256) X(333) X(512) X(1000)    \
  X(1024) X(1501) X(2000)
#define SKINNY(X)                                                              \
  X(1000, 16, 16) X(16, 1000, 16) X(16, 16, 1000) X(4, 4, 4000)                \
  X(2000, 64, 64) X(64, 2000, 64) X(64, 64, 2000)                              \
  X(8, 1000, 1000) X(1000, 8, 1000) X(1000, 1000, 8)                           \
  X(32, 1000, 1000) X(3, 500, 500) X(500, 3, 500)                              \
  X(1, 1000, 1000) X(1000, 1, 1000) X(1, 100, 100) X(100, 1, 100)
// clang-format on
#define SQUARE(n) SHAPE(n, n, n)
#define SHAPES SQUARES(SQUARE) SKINNY(SHAPE)

typedef void Product(int m, int n, int k, const void *a, const void *b,
                     void *c);
