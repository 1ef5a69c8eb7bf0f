//! leave wide
#include <stdio.h>
#include <tgmath.h>

typedef double real; //> typedef float real;

int main(void) {
  int exponent, n = 3;
  double wide = 0.3;
  real v[2] = {0.7, 1.9}; //> real v[2] = {0.7f, 1.9f};
  real x = sqrt(fabs(v[0] - (real)n)) * 0.1; //> real x = sqrt(fabs(v[0] - (real)n)) * 0.1f;
  x += pow(v[1], 2) + fmax(x, 0.1); //> x += pow(v[1], 2.0f) + fmax(x, 0.1f);
  x *= exp(wide * v[0]); //> x *= (float)exp(wide * v[0]);
  x = frexp(x, &exponent);
  double complex z = exp(x * I); //> float complex z = exp(x * I);
  z = pow(z, 2); //> z = pow(z, 2.0f);
  printf("%.9g %.9g %.9g\n", x, creal(z), fabs(z));
}
