//! pinned plain: `#if`
#include <stdio.h>

typedef double real; //> typedef float real;

static real aliased[2] = {0.5, 0.25};
static double plain[2] = {0.1, 0.7};

int main(void) {
#ifdef UNROLLED
  real *next = aliased + 1;
  *next += 1;
#endif
#ifdef CHECKED
  double *last = plain + 1;
  *last += 1;
#endif
  printf("%.9g\n", aliased[1] * plain[1]);
}
