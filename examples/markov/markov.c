/* Where a random walk ends up: raises its transition matrix to a power of two
   by repeated squaring. */
#include <stdio.h>
#include <stdlib.h>

static void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      c[i * n + j] = 0;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

/* Near states are the likelier, and the walk drifts upwards. */
static void set_up(int n, double *step) {
  for (int from = 0; from < n; from++) {
    double total = 0;
    for (int to = 0; to < n; to++) {
      int distance = abs(to - from);
      step[from * n + to] = (to > from ? 1.25 : 1.0) / (1 + distance);
      total += step[from * n + to];
    }
    for (int to = 0; to < n; to++)
      step[from * n + to] /= total;
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 300;
  int squarings = argc > 2 ? atoi(argv[2]) : 3;
  double *power = malloc((size_t)n * n * sizeof *power);
  double *next = malloc((size_t)n * n * sizeof *next);
  if (n < 8 || !power || !next)
    return 1;

  set_up(n, power);
  for (int round = 0; round < squarings; round++) {
    double *last = power;
    multiply(n, last, last, next);
    power = next;
    next = last;
  }
  for (int eighth = 0; eighth < 8; eighth++)
    printf("chance %.6e\n", power[eighth * n / 8]);
  free(power);
  free(next);
  return 0;
}
