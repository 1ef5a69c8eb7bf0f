//! leave wide
//! pinned parts: cannot follow
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef double complex number; //> typedef float complex number;

static number twiddle(int k, int n) {
  return cexp(-2.0 * M_PI * k / n * I); //> return cexpf(-2.0f * (float)M_PI * k / n * I);
}

int main(void) {
  double wide = 0.3;
  double x = 0.7; //> float x = 0.7f;
  number *v = malloc(4 * sizeof(number));
  double _Complex sum = 0.1, unit = -I; //> float _Complex sum = 0.1f, unit = -I;
  for (int k = 0; k < 4; k++)
    v[k] = k ? twiddle(k, 7) * 0.5 + k * I : x + wide * I; //> v[k] = k ? twiddle(k, 7) * 0.5f + k * I : x + (float)wide * I;
  for (int k = 0; k < 4; k++)
    sum += conj(v[k]) * unit; //> sum += conjf(v[k]) * unit;
  double size = cabs(sum); //> float size = cabsf(sum);
  double complex parts = 0.1;
  __imag__ parts = x;
  printf("%.9g %.9g\n", size, creal(sum)); //> printf("%.9g %.9g\n", size, crealf(sum));
  printf("%.9g %.9g\n", cimag(parts), carg(x + I)); //> printf("%.9g %.9g\n", cimag(parts), carg((double)x + I));
  free(v);
}
