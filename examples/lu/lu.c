/* Factors a random matrix into L and U, and prints them.
 *
 *   lu [SIZE [REPEATS]]
 *
 * Without pivoting, small pivots magnify the round-off of every later update.
 * REPEATS only makes the run long enough to time. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Uniform in [-1e6, 1e6], in steps of 1/8, which float holds exactly. */
static float random_entry(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  int eighths = (int)((*state >> 32) % 16000001) - 8000000;
  return eighths / 8.0f;
}

/* Doolittle's method, in place: U on and above the diagonal, L below it with
 * ones implied. */
static void factor(float *a, int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      float rest = a[i * n + j];
      for (int k = 0; k < i && k < j; k++)
        rest -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = j < i ? rest / a[j * n + j] : rest;
    }
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  int repeats = argc > 2 ? atoi(argv[2]) : 1;
  if (n < 1 || n > 10000 || repeats < 1) {
    fprintf(stderr, "usage: lu [SIZE [REPEATS]]\n");
    return 2;
  }
  float *matrix = malloc(n * n * sizeof(float));
  float *factors = malloc(n * n * sizeof(float));
  if (!matrix || !factors) {
    perror("lu");
    return 1;
  }

  uint64_t state = 1;
  for (int i = 0; i < n * n; i++)
    matrix[i] = random_entry(&state);
  for (int r = 0; r < repeats; r++) {
    memcpy(factors, matrix, n * n * sizeof(float));
    factor(factors, n);
  }

  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      printf("L[%d][%d] = %.9e\n", i, j, factors[i * n + j]);
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      printf("U[%d][%d] = %.9e\n", i, j, factors[i * n + j]);
  free(matrix);
  free(factors);
  return 0;
}
