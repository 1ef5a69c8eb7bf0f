// Eigen with its sizes fixed where that helps it, and both of its products.
#include "shapes.h"

#include <Eigen/Core>

template <class T, int Rows, int Columns>
using Matrix = Eigen::Matrix<T, Rows, Columns,
                             Columns == 1 ? Eigen::ColMajor : Eigen::RowMajor>;

template <class T, int M, int N, int K, bool Lazy>
void product(int m, int n, int k, const void *a, const void *b, void *c) {
  Eigen::Map<const Matrix<T, M, K>> x((const T *)a, m, k);
  Eigen::Map<const Matrix<T, K, N>> y((const T *)b, k, n);
  Eigen::Map<Matrix<T, M, N>> z((T *)c, m, n);
  if constexpr (Lazy)
    z.noalias() += x.lazyProduct(y);
  else
    z.noalias() += x * y;
}

template <class T, int M, int N, int K, bool Lazy> constexpr Product *pick() {
  constexpr int Any = Eigen::Dynamic;
  if constexpr (M <= 16 && N <= 16 && K <= 16)
    return product<T, M, N, K, Lazy>;
  else if constexpr (Lazy)
    return nullptr;
  else
    return product < T, M == 1 ? 1 : Any, N == 1 ? 1 : Any, Any, false > ;
}

#define SHAPE(M, N, K)                                                         \
  {pick<double, M, N, K, LAZY>(), pick<float, M, N, K, LAZY>()},
#define LAZY false
extern "C" Product *const eigen[][2] = {SHAPES};
#undef LAZY
#define LAZY true
extern "C" Product *const eigen_lazy[][2] = {SHAPES};
