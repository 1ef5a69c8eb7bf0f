#include <math.h>
#include <stdio.h>
extern double a[9][9], b[9][9], c[9][9], x[9];
extern volatile double watched[9][9];
extern float narrow[9][9];
extern int n, picks[9];
#define FOR(i) for (int i = 0; i < 9; i++)

void elementwise(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] += a[i][j] * b[i][j]; //! refused: neither factor depends on `k`
}
void shortest_paths(void) {
  FOR(k) FOR(i) FOR(j) c[i][j] = fmin(c[i][j], a[i][k] + b[k][j]);
}
void distances(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] += (a[i][k] - x[k]) * (b[j][k] - x[k]); //! refused: a factor is computed
}
void last_term(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] = a[i][k] * b[k][j];
}
void decaying(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] = 0.5 * c[i][j] + a[i][k] * b[k][j];
}
void three_factors(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] += a[i][k] * x[k] * b[k][j]; //! refused: not the product of two
}
void substitution(void) {
  FOR(i) for (int k = 0; k < i; k++) x[i] -= a[i][k] * x[k]; //! refused: elements that it has written
}
void squaring_in_place(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] += c[i][k] * c[k][j]; //! refused: elements that it has written
}
void gathered(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] += a[picks[i]][k] * b[k][picks[j]]; //! refused: not affine
}
void skipping(void) {
  FOR(i) FOR(j) FOR(k) if (a[i][k] != 0) c[i][j] += a[i][k] * b[k][j]; //! refused: a condition guards
}
void leaving(void) {
  FOR(i) FOR(j) FOR(k) { //! refused: can end early
    c[i][j] += a[i][k] * b[k][j];
    if (c[i][j] > 9)
      break;
  }
}
void jumping_counter(void) {
  FOR(i) FOR(j) FOR(k) { //! refused: may change `k`
    c[i][j] += a[i][k] * b[k][j];
    k += j;
  }
}
void running_sum(void) {
  double s = 0;
  FOR(i) FOR(k) { //! refused: does more
    s += a[i][k] * b[0][k];
    x[i] = s;
  }
}
void restarting(void) {
  FOR(i) FOR(k) { //! refused: not the product of two
    double s = 0;
    s += a[i][k] * b[0][k];
    x[i] += s * s;
  }
}
int counter_used_later(void) {
  int k = 0;
  FOR(i) FOR(j) for (k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j]; //! refused: leaves in `k`
  return k;
}
void narrow_counter(void) {
  FOR(i) FOR(j) for (unsigned char k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j]; //! refused: could wrap
}
void printing(void) {
  FOR(i) FOR(j) FOR(k) { //! refused: it calls `puts`
    c[i][j] += a[i][k] * b[k][j];
    puts("");
  }
}
void observed(void) {
  FOR(i) FOR(j) FOR(k) watched[i][j] += a[i][k] * b[k][j]; //! refused: volatile
}
void two_types(void) {
  FOR(i) FOR(j) FOR(k) c[i][j] += narrow[i][k] * b[k][j]; //! refused: differ in their types
}
void configured(void) {
  FOR(i) FOR(k) { //! refused: preprocessor directive
#ifdef SKIP
    if (k == i)
      continue;
#endif
    x[i] += a[i][k] * b[0][k];
  }
}
#ifdef BY_COLUMNS
#define INDEX(i, j) ((j) * 9 + (i))
#else
#define INDEX(i, j) ((i) * 9 + (j))
#endif
void two_layouts(const double *flat) {
  FOR(i) FOR(k) x[i] += flat[INDEX(i, k)] * b[0][k]; //! refused: can give `INDEX` another meaning
}
void shared_out(void) {
#pragma omp for //! refused: OpenMP `for`
  FOR(i) FOR(k) x[i] += a[i][k] * b[0][k];
}
void kept(void) { // amp: keep
  FOR(i) FOR(k) x[i] += a[i][k] * b[0][k]; //! refused: to be kept
}
