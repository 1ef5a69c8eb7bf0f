#include "harness.h"

static void ijk(problem p) {
  for (int i = 0; i < p.m; i++) //! kernel
    for (int j = 0; j < p.n; j++)
      for (int k = 0; k < p.k; k++)
        p.c[i * p.n + j] += p.a[i * p.k + k] * p.b[k * p.n + j];
}
static void ikj(problem p) {
  int i, j, k;
  for (i = 0; i < p.m; i++) { //! kernel
    for (j = 0; j < p.n; j++)
      p.c[i * Most + j] *= p.beta;
    for (k = 0; k < p.k; k++) {
      const double x = p.alpha * p.a[i * Most + k], *row = p.b + k * Most;
      for (j = 0; j < p.n; j++)
        p.c[i * Most + j] += x * row[j];
    }
  }
}
static void jik(problem p) {
  for (int j = 0; j < p.n; ++j) //! kernel
    for (int i = 0; i < p.m; ++i) {
      double s = 0.0;
      for (int k = 0; k < p.k; ++k)
        s += p.a[i + k * p.m] * p.b[k + j * p.k];
      p.c[i + j * p.m] = p.alpha * s + p.beta * p.c[i + j * p.m];
    }
}
static void jki(problem p) {
  for (unsigned j = 0; j != (unsigned)p.n; j++) //! kernel
    for (unsigned k = 0; k < (unsigned)p.k; k++)
      for (unsigned i = 0; i < (unsigned)p.m; i++)
        *(p.c + i + j * Most) -= p.b[j + k * Most] * p.a[k + i * Most] / 2;
}
static void kij(problem p) {
  for (int k = 1; k <= p.k; k++) //! kernel
    for (int i = p.m - 1; i >= 0; i--)
      for (int j = 0; j < 2 * p.n; j += 2)
        p.c[i * 2 * Most + j] = p.a[i * p.k + k - 1] * p.b[(k - 1) * Most + j] + p.c[i * 2 * Most + j];
}
static void kji(problem p) {
  if (p.beta)
    for (size_t k = 0; k < (size_t)p.k; k++) //! kernel
      for (size_t j = 0; j < (size_t)p.n; j++)
        for (size_t i = 0; i < (size_t)p.m; i++)
          p.c[i * Most + j] += p.a[i * Most + k] * p.b[k * Most + j];
  else
    p.c[0] = 9;
}
static void variable_length(problem p) {
  int n = p.n + 1;
  double(*a)[n] = (double(*)[n])p.a, (*b)[Most] = (double(*)[Most])p.b;
  double(*c)[2][n] = (double(*)[2][n])p.c;
  for (int batch = 0; batch < 2; batch++)
    for (int i = 0; i < p.m; i++) //! kernel
      for (int j = 0; j < n; j++) {
        c[i][batch][j] = 0;
        for (int k = 0; k < n; k++)
          c[i][batch][j] += a[i + batch][k] * b[j][k];
      }
}
static void pointers(problem p) {
  double *rows[3][Most], **a = rows[0], **b = rows[1], **c = rows[2];
  for (int i = 0; i < Most; i++)
    a[i] = p.a + i * Most, b[i] = p.b + (Most - i) * Most, c[i] = p.c + (p.beta ? i : i / 2) * Most;
  for (int i = 0; i < p.m; i++) //! kernel
    for (int j = 1; j < p.n; j++) {
      double s = c[i][j];
      for (int k = 0; k < p.k; k++)
        s = s + a[k][i] * b[k][j - 1];
      c[i][j] = s;
    }
}
#define MIN(x, y) ((x) < (y) ? (x) : (y))
static void blocked(problem p) {
  for (int ii = 0; ii < p.m; ii += 4)
    for (int kk = 0; kk < p.k; kk += 4)
      for (int i = ii; i < MIN(ii + 4, p.m); i++) //! kernel
        for (int k = kk; k < MIN(kk + 4, p.k); k++)
          for (int j = 0; j < p.n; j++)
            p.c[i * p.n + j] += p.a[i * p.k + k] * p.b[k * p.n + j];
}
static void trailing_block(problem p) {
  for (int i = p.k; i < Most; i++) //! kernel
    for (int j = p.k; j < Most; j++)
      for (int k = 0; k < p.k; k++)
        p.c[i * Most + j] -= p.c[i * Most + k] * p.c[k * Most + j];
}
static void factor_in_memory(problem p) {
  for (int i = 0; i < p.m; i++) //! kernel
    for (int k = 0; k < p.k; k++)
      p.c[i] += p.d[1] * p.a[i * p.k + k] * p.b[k];
}
#define AT(x, i, j) (x)[(i) * Most + (j)]
#define MULTIPLY(C, A, B, N)                                                   \
  do {                                                                         \
    const int n_ = (N);                                                        \
    for (int i = 0; i < n_; i++)                                               \
      for (int j = 0; j < n_; j++)                                             \
        for (int k = 0; k < n_; k++)                                           \
          AT(C, i, j) += AT(A, i, k) * AT(B, k, j);                            \
  } while (0)
static void macro(problem p) {
  MULTIPLY(p.c, p.a, p.b, p.n); //! kernel
  MULTIPLY(p.d, p.b + 1, p.a, p.m - 1); //! kernel
}
typedef struct {
  int columns;
  double *data;
} matrix;
static double get(const matrix *x, int i, int j) { return x->data[i * x->columns + j]; }
static void set(matrix *x, int i, int j, double to) { x->data[i * x->columns + j] = to; }
static void accessors(problem p) {
  matrix a = {p.k, p.a}, b = {p.n, p.b}, c = {p.n, p.c};
  for (int i = 0; i < p.m; i++) //! kernel
    for (int j = 0; j < b.columns; j++) {
      double s = 0;
      for (int k = 0; k < a.columns; k++)
        s += get(&a, i, k) * get(&b, k, j);
      set(&c, i, j, s);
    }
}
static void threads(problem p) {
  int i, j, k;
#pragma omp parallel for private(j, k) if (p.c - p.a > Room && p.c - p.b > Room) //! kernel
  for (i = 0; i < p.m; i++)
    for (j = 0; j < p.n; j++)
      for (k = 0; k < p.k; k++)
        p.c[i * p.n + j] += p.a[i * p.k + k] * p.b[k * p.n + j];
}

int main(void) {
  TRY(ijk), TRY(ikj), TRY(jik), TRY(jki), TRY(kij), TRY(kji);
  TRY(variable_length), TRY(pointers), TRY(blocked), TRY(trailing_block);
  TRY(factor_in_memory), TRY(macro), TRY(accessors), TRY(threads);
}
