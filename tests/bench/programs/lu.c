// LU factorisation of a diagonally dominant matrix, without pivoting.
#include "harness.h"

enum { Size = SCALE > 1 ? 949 : 300 };
static real A[Size][Size];

static void prepare(void) {
  for (int I = 0; I < Size; ++I) {
    for (int J = 0; J < Size; ++J)
      A[I][J] = randomReal();
    A[I][I] += Size;
  }
}

static real compute(void) {
  for (int K = 0; K < Size; ++K)
    for (int I = K + 1; I < Size; ++I) {
      real Factor = A[I][K] /= A[K][K];
      for (int J = K + 1; J < Size; ++J)
        A[I][J] -= Factor * A[K][J];
    }
  return A[Size - 1][Size - 1];
}
