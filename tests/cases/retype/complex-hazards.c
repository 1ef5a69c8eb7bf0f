//! pinned root: finer than float
//! pinned tiny: float cannot hold
#include <complex.h>
#include <stdio.h>

int main(void) {
  double complex root = 1 + I;
  while (cabs(root * root - 2.1 * I) > 1e-12)
    root = (root + 2.1 * I / root) / 2;
  double complex tiny = 1e-300 * I;
  printf("%.9g %.9g\n", creal(root), cimag(tiny));
}
