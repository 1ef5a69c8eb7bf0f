//! leave wide
#include <assert.h>
#include <math.h>
#include <stdio.h>

#define HALF 0.5
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define LENGTH(x, y) sqrt((x) * (x) + (y) * (y))
#define DAMP(x) ((x) * 0.9) //> #define DAMP(x) ((x) * 0.9f)

int main(void) {
  double wide = 0.3;
  double x = 0.7; //> float x = 0.7f;
  wide = wide * HALF + LENGTH(wide, 1);
  x = x * HALF; //> x = x * (float)HALF;
  x = MAX(x, 0.1); //> x = MAX(x, 0.1f);
  x = DAMP(x);
  x = LENGTH(x, 2); //> x = (float)LENGTH(x, 2);
  assert(x > 0.1); //> assert(x > 0.1f);
  printf("%.9g %.9g\n", wide, x);
}
