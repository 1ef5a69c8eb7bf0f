//! safeguard
#include <math.h>
#include <stdio.h>

static double a[3] = {0.1, 0.7, 0.3}; //> static float a[3] = {0.1f, 0.7f, 0.3f};

int main(void) {
  a[0] = a[1] * a[1] - a[2] * a[0]; //> a[0] = (float)((double)a[1] * a[1] - (double)a[2] * a[0]);
  a[0] *= sinf((float)a[1] + 0.1f);
  printf("%.9g\n", a[0]);
}
