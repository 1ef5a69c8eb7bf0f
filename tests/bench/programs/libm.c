// A sum over calls of the common libm functions.
#include "harness.h"

enum { Count = 100000 * SCALE };
static real Samples[Count];

static void prepare(void) {
  for (int I = 0; I < Count; ++I)
    Samples[I] = 4 * randomReal() + (real)0.5;
}

static real compute(void) {
  real Sum = 0;
  for (int I = 0; I < Count; ++I) {
    real X = Samples[I];
    Sum += MATH(exp)(-X) * MATH(sin)(X) + MATH(log)(X) * MATH(sqrt)(X) +
           MATH(pow)(X, (real)1.7);
  }
  return Sum;
}
