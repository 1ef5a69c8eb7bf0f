#include "shared.h"

void fill(real *values, int count, int seed) {
  for (int i = 0; i < count; i++)
    values[i] = 0.5 + (seed * 31 + i * 17) % 101 / 103.0;
}

real norm(const real *values, int count) {
  real sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i] * values[i];
  return sqrt(sum);
}
