//! pinned Vec::x: `fwrite`
//! pinned end: how many steps
//! pinned dt: how many steps
//! pinned above: last bit
//! pinned readings: must agree with `missing`
//! pinned share: margin finer
//! pinned missing: `amp: keep`
#include <math.h>
#include <stdio.h>

struct Vec {
  double x;
  double y;
};

static const double missing = -999.9; // amp: keep

int main(void) {
  struct Vec v = {0.1, 0.2};
  v.y += fwrite(&v.x, sizeof v.x, 0, stdout);
  double readings[2] = {0.5, -999.9};
  double end = 1.0;
  double dt = 0.1;
  int steps = 0;
  for (double t = 0; t < end; t += dt)
    steps++;
  double above = nextafter(1.0, 2.0);
  double share = 0.7;
  steps += (int)(share * 10 + 1e-9);
  printf("%.9g %d %d %d\n", (&v.x)[0] + v.y, steps, readings[1] == missing, above > 1);
}
