//! leave total
#include <stdio.h>
#include <stdlib.h>

typedef double real; //> typedef float real;

static void scale(real *v, int n, real by) {
  for (int i = 0; i < n; i++)
    v[i] = v[i] * by + (real)i / (real)3.0;
}

int main(void) {
  real *v = (real *)calloc(10, sizeof(real));
  real total = 0; //> double total = 0;
  scale(v, 10, 2);
  for (int i = 0; i < 10; i++)
    total += v[i];
  v[0] = total / 10; //> v[0] = (float)(total / 10);
  printf("%.9g\n", v[0]);
  free(v);
}
