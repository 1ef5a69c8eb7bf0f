/* A loop of libm calls and a sum, through a helper function. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double density(double x, double scale) {
  return pow(x, 1.7) * exp(-x / scale) + log(x + scale) * sqrt(x);
}

int main(void) {
  int count = 10000;
  double *x = malloc(count * sizeof(double));
  for (int i = 0; i < count; i++)
    x[i] = 0.5 + 4.0 * rand() / RAND_MAX;
  for (int pass = 0; pass < 1000; pass++) {
    double scale = 1 + 0.01 * pass, sum = 0;
    for (int i = 0; i < count; i++)
      sum += density(x[i], scale);
    if (pass % 100 == 0)
      printf("sum %.10g\n", sum);
    else if (sum < 0)
      return 1;
  }
  return 0;
}
