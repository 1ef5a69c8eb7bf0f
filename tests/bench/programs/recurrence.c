// A recursive filter of second order: each step waits for the one before.
#include "harness.h"

enum { Count = 100000 * SCALE };
static real Input[Count];

static void prepare(void) {
  for (int I = 0; I < Count; ++I)
    Input[I] = randomReal();
}

static real compute(void) {
  real Last = 0, Before = 0;
  for (int Pass = 0; Pass < 20; ++Pass)
    for (int I = 0; I < Count; ++I) {
      real Next = (real)1.6 * Last - (real)0.8 * Before + Input[I];
      Before = Last;
      Last = Next;
    }
  return Last;
}
