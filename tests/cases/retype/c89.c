//! flag -std=c89
#include <math.h>
#include <stdio.h>

int main(void) {
  double x = 0.3; //> float x = 0.3f;
  x = 2.0 * sin(x); //> x = 2.0f * (float)sin(x);
  printf("%.9g\n", x);
  return 0;
}
