//! pinned v: pastes
#include <stdio.h>

#define DIGITS "9"
#define SHOW(x) printf("%." DIGITS "g\n", x)
#define DEFINE_SUM(T) static T sum_##T(const T *v) { return v[0] + v[1]; }

DEFINE_SUM(double)

int main(void) {
  double v[2] = {0.1, 0.2};
  double other = 0.3; //> float other = 0.3f;
  SHOW(sum_double(v) + other);
}
