/* The libraries, each by its quickest way in. libxsmm is by columns, so it
   computes the transpose. */
#include "shapes.h"

#include <blis.h>
#include <libxsmm.h>

#define PEERS(T, t)                                                            \
  static void openblas_##T(int m, int n, int k, const void *a, const void *b,  \
                           void *c) {                                          \
    if (n == 1)                                                                \
      cblas_##t##gemv(CblasRowMajor, CblasNoTrans, m, k, 1, a, k, b, 1, 1, c,  \
                      1);                                                      \
    else if (m == 1)                                                           \
      cblas_##t##gemv(CblasRowMajor, CblasTrans, k, n, 1, b, n, a, 1, 1, c,    \
                      1);                                                      \
    else                                                                       \
      cblas_##t##gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1,   \
                      a, k, b, n, 1, c, n);                                    \
  }                                                                            \
  static void blis_##T(int m, int n, int k, const void *a, const void *b,      \
                       void *c) {                                              \
    T one = 1, *x = (T *)a, *y = (T *)b;                                       \
    if (n == 1)                                                                \
      bli_##t##gemv(BLIS_NO_TRANSPOSE, BLIS_NO_CONJUGATE, m, k, &one, x, k, 1, \
                    y, 1, &one, c, 1);                                         \
    else if (m == 1)                                                           \
      bli_##t##gemv(BLIS_TRANSPOSE, BLIS_NO_CONJUGATE, k, n, &one, y, n, 1, x, \
                    1, &one, c, 1);                                            \
    else                                                                       \
      bli_##t##gemm(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, m, n, k, &one, x, k, \
                    1, y, n, 1, &one, c, n, 1);                                \
  }
PEERS(double, d)
PEERS(float, s)

#define SHAPE(M, N, K) {openblas_double, openblas_float},
Product *const openblas[][2] = {SHAPES};
#undef SHAPE
#define SHAPE(M, N, K) {blis_double, blis_float},
Product *const blis[][2] = {SHAPES};

/* A kernel that takes (b, a, c), made once. Large sizes are not its field. */
void (*xsmm_kernel(int is_float, int m, int n, int k))(void) {
  int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  if ((double)m * n * k > 2e8)
    return NULL;
  return is_float ? (void (*)(void))libxsmm_smmdispatch(n, m, k, 0, 0, 0, 0, 0,
                                                        0, &prefetch)
                  : (void (*)(void))libxsmm_dmmdispatch(n, m, k, 0, 0, 0, 0, 0,
                                                        0, &prefetch);
}

const char *blis_kernels(void) { return bli_arch_string(bli_arch_query_id()); }
