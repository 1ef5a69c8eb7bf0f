#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b; //> float x = *(const float *)a, y = *(const float *)b;
  return (x > y) - (x < y);
}

int main(void) {
  int n = 5;
  size_t bytes = n * sizeof(double); //> size_t bytes = n * sizeof(float);
  double *a = malloc(bytes); //> float *a = malloc(bytes);
  double *b = malloc(n * sizeof *b); //> float *b = malloc(n * sizeof *b);
  double **rows = malloc(2 * sizeof(double *)); //> float **rows = malloc(2 * sizeof(float *));
  double fixed[] = {3.5, 1.5}; //> float fixed[] = {3.5, 1.5};
  if (!a)
    return fprintf(stderr, "no %zu bytes\n", bytes);
  if (1e-6 * (n * sizeof *b) > 1)
    return 1;
  memset(a, 0, bytes);
  for (size_t i = 0; i < sizeof fixed / sizeof(double); i++) //> for (size_t i = 0; i < sizeof fixed / sizeof(float); i++)
    a[i] = fixed[i] / 3;
  memcpy(b, a, bytes);
  b = realloc(b, (n + 1) * sizeof(double)); //> b = realloc(b, (n + 1) * sizeof(float));
  memcpy(b, fixed, sizeof(double)); //> memcpy(b, fixed, sizeof(float));
  b[n] = 0.25;
  qsort(b, n + 1, sizeof(double), ascending); //> qsort(b, n + 1, sizeof(float), ascending);
  rows[1] = b;
  printf("%.9g %.9g\n", rows[1][n], b[n - 2]);
  free(a);
  free(b);
  free(rows);
}
