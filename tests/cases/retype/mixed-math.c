//! leave wide far
//! flag -D_GNU_SOURCE
#include <math.h>
#include <stdio.h>

int main(void) {
  int exponent;
  double wide = 12.7;
  double far;
  double x = 2.7; //> float x = 2.7f;
  double whole, sine, cosine; //> float whole, sine, cosine;
  double part = modf(x * 1.5, &whole); //> float part = modff(x * 1.5f, &whole);
  part += modf(x, &far); //> part += (float)modf(x, &far);
  sincos(wide, &sine, &cosine); //> sincosf((float)wide, &sine, &cosine);
  x = frexp(x, &exponent); //> x = frexpf(x, &exponent);
  x = ldexp(x, exponent + 1); //> x = ldexpf(x, exponent + 1);
  x += ldexp(1.0, -3); //> x += (float)ldexp(1.0, -3);
  long steps = lround(x * 10); //> long steps = lroundf(x * 10);
  steps += lround(wide);
  printf("%.9g %.9g %.9g %.9g %ld\n", x, part + whole, far, sine + cosine, steps);
}
