//! promote
//! leave data
#include <math.h>
#include <stdio.h>

int main(void) {
  float data[2] = {0.1f, 0.7f};
  float x = 0.f; //> double x = 0.;
  int exponent;
  sscanf("0.3", "%f", &x); //> sscanf("0.3", "%lf", &x);
  float y = sqrtf(x) * 0.1f + (float)M_PI; //> double y = sqrt(x) * 0.1 + (double)M_PI;
  y = frexpf(y, &exponent); //> y = frexp(y, &exponent);
  float z = data[0] * data[1]; //> double z = data[0] * data[1];
  data[0] = y + z; //> data[0] = (float)(y + z);
  printf("%.9g\n", data[0]);
}
