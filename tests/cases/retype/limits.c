//! pinned root: finer than float
//! pinned step: finer than float
#include <float.h>
#include <math.h>
#include <stdio.h>

#define TINY (4 * DBL_EPSILON) //> #define TINY (4 * FLT_EPSILON)

static double least(const double *v, int n) { //> static float least(const float *v, int n) {
  double best = DBL_MAX; //> float best = FLT_MAX;
  for (int i = 0; i < n; i++)
    best = v[i] < best ? v[i] : best;
  return best == DBL_MAX ? -HUGE_VAL : best; //> return best == FLT_MAX ? -HUGE_VALF : best;
}

int main(void) {
  double v[2] = {0.7, 0.3}; //> float v[2] = {0.7f, 0.3f};
  double x = 1; //> float x = 1;
  while (fabs(x * x - v[0]) > TINY) //> while (fabsf(x * x - v[0]) > TINY)
    x = (x + v[0] / x) / 2;

  double tolerance = 1e-12; //> float tolerance = 1e-12f;
  double root = 1;
  for (int done = 0; !done;) {
    double step = (root * root - v[1]) / (2 * root);
    root -= step;
    if (fabs(step) < tolerance)
      done = 1;
  }
  printf("%.9g %.9g %.9g %d\n", x, root, least(v, 2), least(v, 0) < 0);
}
