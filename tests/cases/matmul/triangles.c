#include "harness.h"

#define MATRICES                                                               \
  double(*a)[Most] = (double(*)[Most])p.a, (*b)[Most] = (double(*)[Most])p.b,  \
  (*c)[Most] = (double(*)[Most])p.c;                                           \
  int i, j, k;                                                                 \
  (void)b

static void rank_2k(problem p) {
  MATRICES;
  for (i = 0; i < p.n; i++) { //! kernel
    for (j = i; j < p.n; j++)
      c[i][j] = p.beta * c[i][j];
    for (j = i; j < p.n; j++)
      for (k = 0; k < p.k; k++)
        c[i][j] += p.alpha * (a[i][k] * b[j][k] + b[i][k] * a[j][k]);
  }
}
static void symmetric(problem p) {
  MATRICES;
  for (j = 0; j < p.n; j++) //! kernel
    for (i = 0; i < p.m; i++) {
      double own = p.alpha * b[i][j], rest = 0;
      for (k = 0; k < i; k++) {
        c[k][j] += own * a[k][i];
        rest += b[k][j] * a[k][i];
      }
      c[i][j] = p.beta * c[i][j] + own * a[i][i] + p.alpha * rest;
    }
}
static void both_triangular(problem p) {
  MATRICES;
  for (i = 0; i < p.n; i++) //! kernel
    for (j = 0; j <= i; j++)
      for (k = j; k <= i; k++)
        c[i][j] += a[i][k] * b[k][j];
}
static void in_place(problem p) {
  MATRICES;
  for (j = 0; j < p.n; j++) //! kernel
    for (i = 0; i < p.m; i++) {
      double s = c[i][j];
      for (k = i + 1; k < p.m; k++)
        s += a[i][k] * c[k][j];
      c[i][j] = p.alpha * s;
    }
}
static void mirrored(problem p) {
  MATRICES;
  for (i = 0; i < p.m; i++) { //! kernel
    c[i][i] = 1;
    for (j = 0; j < i; j++) {
      double s = 0;
      for (k = 0; k < p.k; k++)
        s += a[k][i] * a[k][j];
      c[i][j] = c[j][i] = s / (p.k + 2);
    }
  }
}
static void rectified(problem p) {
  MATRICES;
  for (i = 0; i < p.m; i++) { //! kernel
    for (j = 0; j < p.n; j++)
      c[i][j] = p.d[j];
    for (k = 0; k < p.k; k++)
      for (j = 0; j < p.n; j++)
        c[i][j] += a[i][k] * b[k][j];
    for (j = 0; j < p.n; j++)
      if (c[i][j] < 0)
        c[i][j] = 0;
  }
}
static void through_a_row(problem p) {
  MATRICES;
  for (i = 0; i < p.m; i++) { //! kernel
    for (j = 0; j < p.n; j++) {
      p.d[j] = 0;
      for (k = 0; k < p.n; k++)
        p.d[j] += c[i][k] * a[k][j];
    }
    for (j = 0; j < p.n; j++)
      c[i][j] = p.d[j];
  }
}
static void there_and_back(problem p) {
  MATRICES;
  (void)c;
  for (i = 0; i < p.m; i++) { //! kernel
    p.d[i] = 0;
    for (k = 0; k < p.n; k++)
      p.d[i] += a[i][k] * p.b[k];
    for (j = 0; j < p.n; j++)
      p.c[j] += a[i][j] * p.d[i];
  }
}
static void two_sums(problem p) {
  MATRICES;
  (void)c, (void)j;
  for (i = 0; i < p.m; i++) { //! kernel
    double s = 1, t = 0;
    for (k = 0; k < p.n; k++) {
      s += a[i][k] * p.d[k];
      t -= b[k][i] * p.d[k];
    }
    p.c[i] = s * t;
  }
}

/* At i = 0 nothing is touched, and the indices would be out of bounds. */
static void empty_trips(problem p) {
  double *a = (double *)calloc(Room, sizeof *a), *y = (double *)calloc(Room, sizeof *y);
  for (int i = 0; i < Room - 4; i++)
    a[i] = p.a[i];
  for (int i = 0; i < p.m; i++) //! kernel
    for (int k = 0; k < i; k++)
      y[i - 1] += p.b[i * Most + k] * a[k];
  for (int i = 0; i < p.m; i++) //! kernel
    for (int j = 0; j < i; j++)
      for (int k = 0; k < p.k; k++)
        p.c[i * Most + j] += a[(i - 1) * Most + k] * p.b[k * Most + j];
  for (int i = 0; i < p.m; i++) { //! kernel
    for (int k = 0; k < i; k++)
      y[i - 1] += p.b[i * Most + k] * a[k];
    p.d[i] = 1;
  }
  for (int i = 0; i < Most; i++)
    p.d[Most + i] = y[i];
  free(a), free(y);
}

int main(void) {
  TRY(rank_2k), TRY(symmetric), TRY(both_triangular), TRY(in_place);
  TRY(mirrored), TRY(rectified), TRY(through_a_row), TRY(there_and_back);
  TRY(two_sums), TRY(empty_trips);
}
