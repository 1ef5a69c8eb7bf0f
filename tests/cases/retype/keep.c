//! pinned gain: `amp: keep`
//! pinned table: `amp: keep`
//! pinned scale: `amp: keep`
//! pinned total: `amp: keep`
#include <stdio.h>

static double gain = 0.3; // amp: keep
static double table[2] = {0.1, 0.2};

/* amp: keep */
static int lookup(double scale) { return (int)(table[1] * scale * 100.0); }

int main(void) {
  double x = 0.7; //> float x = 0.7f;
  double total = x * gain;
  total += 0.1; // amp: keep
  printf("%d %.9g\n", lookup(x), total);
}
