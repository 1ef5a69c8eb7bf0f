//! leave sum weight
#include <stdio.h>

static const double step = 0.1, weight = 0.3; //> static const float step = 0.1f; //> static const double weight = 0.3;

int main(void) {
  double x[8], sum = 0, *last = x + 7; //> float x[8]; //> double sum = 0; //> float *last = x + 7;
  for (int i = 0; i < 8; i++) {
    x[i] = step * i;
    sum += weight * x[i];
  }
  printf("%.9g %.9g\n", sum, *last);
}
