#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

typedef double real;
static real bulk[2000];

/* Keeps 46-bit integers in doubles. */
static real draw(real *seed) {
  real product = *seed * 16807;
  *seed = product - 2147483647 * (real)(long)(product / 2147483647);
  return *seed / 2147483647;
}

static real lostIn(real a, real b) {
  volatile real sum = a + b;
  volatile real taken = sum - a;
  return b - taken;
}

static int exponentOf(real x) {
  union {
    real value;
    uint64_t bits;
  } pun = {x};
  return (int)(pun.bits >> 52) - 1023;
}

/* For a square of 1, both loops end at once. */
static real rootToEpsilon(real square) {
  real x = 1;
  while (fabs(x * x - square) > 4 * DBL_EPSILON * square)
    x = (x + square / x) / 2;
  return x;
}

static real rootToTolerance(real square) {
  real x = 1;
  while (fabs(x * x - square) > 1e-12)
    x = (x + square / x) / 2;
  return x;
}

/* With a narrow spread, float makes the values equal, and the first wins. */
static int largestOf(int n, double spread) {
  static real values[200];
  int best = 0;
  for (int i = 0; i < n; i++)
    values[i] = 1 + spread * (i * 37 % n);
  for (int i = 0; i < n; i++)
    if (values[i] > values[best])
      best = i;
  return best;
}

int main(int argc, char **argv) {
  (void)argv;
  int isUnseen = argc > 1;
  if (sizeof bulk[0] == 8)
    usleep(20000);
  real seed = 314159265;
  int n = isUnseen ? 2000 : 1000;
  for (int i = 0; i < n; i++)
    bulk[i] = draw(&seed);
  for (int i = 1; i < n; i++)
    bulk[i] = (bulk[i] + bulk[i - 1]) / 3;
  printf("bulk %.9g\n", bulk[n - 1]);
  printf("roots %.9g %.9g\n", rootToEpsilon(isUnseen ? 2 : 1),
         rootToTolerance(isUnseen ? 2 : 1));
  printf("largest %d\n", largestOf(200, isUnseen ? 1e-10 : 1e-3));
  if (isUnseen)
    printf("lost %.9g exponent %d\n", lostIn(1, 0x1p-30 + 0x1p-53),
           exponentOf(12.5));
}
