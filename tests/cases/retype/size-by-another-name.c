//! pinned raw: another type
#include <stdio.h>
#include <string.h>

typedef double Real; //> typedef float Real;
static Real a[2] = {0.5, 1};
static Real b[2] = {2, 4};
static Real c[2] = {3, 5};
static double raw[2] = {0.1, 0.7};

int main(void) {
  const char *bytes = (const char *)raw;
  double second;
  memcpy(&second, bytes + sizeof(Real), 8); //> memcpy(&second, bytes + sizeof(double), 8);
  printf("%.9g %.9g\n", second, a[0] + b[1] + c[1]);
}
