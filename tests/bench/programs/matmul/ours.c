/* The calls that a patch would make, with their test for overlap. NAME lists
   them for each shape, in double and in float. With FIXED, the sizes are
   constants. */
#include "amp_matmul.h"
#include "shapes.h"

#define DEFINE(name, T, M, N, K)                                               \
  static void name(int m, int n, int k, const void *a, const void *b,          \
                   void *c) {                                                  \
    amp_matrix x = amp_##T##s(a, M, K, K, 1), y = amp_##T##s(b, K, N, N, 1);   \
    amp_matrix z = amp_##T##s(c, M, N, N, 1);                                  \
    if (amp_apart(z, x, y))                                                    \
      amp_matmul_##T(1, x, y, 1, z, 0);                                        \
  }

#ifdef FIXED
#define SHAPE(M, N, K)                                                         \
  DEFINE(double_##M##_##N##_##K, double, M, N, K)                              \
  DEFINE(float_##M##_##N##_##K, float, M, N, K)
SHAPES
#undef SHAPE
#define SHAPE(M, N, K) {double_##M##_##N##_##K, float_##M##_##N##_##K},
#else
DEFINE(doubles, double, m, n, k)
DEFINE(floats, float, m, n, k)
#define SHAPE(M, N, K) {doubles, floats},
#endif

Product *const NAME[][2] = {SHAPES};
