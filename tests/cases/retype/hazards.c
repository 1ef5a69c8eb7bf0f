//! pinned start: clock
//! pinned count: whole numbers
//! pinned best: float cannot hold
//! pinned clamped: float cannot hold
//! pinned seconds: clock
#include <math.h>
#include <stdio.h>
#include <sys/time.h>

static double now(void) {
  struct timeval t;
  gettimeofday(&t, NULL);
  return t.tv_sec + 1e-6 * t.tv_usec;
}

int main(void) {
  double start = now();
  double count = 0;
  double best = 1e300;
  double seconds;
  double x = 0.7; //> float x = 0.7f;
  for (int i = 0; i < 3; i++) {
    count += 1;
    best = fmin(best, x + 1e-300);
    x = x * (1.0 - 0.999999); //> x = (float)(x * (1.0 - 0.999999));
  }
  double clamped = count > 1 ? 1.0 - 1e-12 : count;
  count += (int)clamped;
  double elapsed = now() - start; //> float elapsed = (float)(now() - start);
  printf("%g %g %g %d\n", count, best, x + (modf(start, &seconds) > 1), elapsed < 100);
}
