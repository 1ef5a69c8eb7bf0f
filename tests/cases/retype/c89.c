//! flag -std=c89
//! pinned whole: `modf`
#include <math.h>
#include <stdio.h>

int main(void) {
  double x = 0.3; //> float x = 0.3f;
  double whole;
  x = 2.0 * sin(x); //> x = 2.0f * (float)sin(x);
  x = modf(x, &whole); //> x = (float)modf(x, &whole);
  printf("%.9g\n", x);
  return 0;
}
