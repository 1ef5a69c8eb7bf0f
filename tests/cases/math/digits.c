#include <math.h>
#include <stdio.h>

typedef float real;
static float data[200000];
static volatile float tiny = 3e-6f, one = 1.0001f, other = 0.9999f, huge = 3e25f;

static real long_sum(int n) {
  real sum = 0;
  for (int i = 0; i < n; i++) // pairwise
    sum += (real){data[i]};
  return sum;
}
static real series(int n) {
  real sum = 0;
  int i = 0;
  while (i < n) {
    sum = sum - data[i]; // compensate
    i += 1 + (data[i] > 1);
  }
  return sum;
}
static real growth(real x) { return log(1 + x); } // mend
static real decay(real x) { return 1 - expf(x); } // mend
static real residue(real a, real b) { return a * b - 1; } // mend
static real cross(real a, real b) { return a * a - b * (a + 0x1p-12f); } // mend
static real length(real a, real b) { return sqrtf(a * a + b * b); } // mend

int main(void) {
  for (int i = 0; i < 200000; i++)
    data[i] = 0.1f;
  printf("%.9g %.9g\n", long_sum(200000), series(200000));
  printf("%.9g %.9g %.9g\n", growth(tiny), decay(tiny), residue(one, other));
  printf("%.9g %.9g\n", cross(one, other), length(huge, huge));
  return 0;
}
