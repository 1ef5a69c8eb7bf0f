// A seed from the clock would make every result seem to follow the clock. So a
// run at another rate is given the seeds of the first run.

#include "Harness.h"

#include <stdlib.h>

static long chooseSeed(long Wanted) {
  enum { MaxSeeds = 256 };
  static _Atomic int Count;
  if (!amp_harness_tick() || Count >= MaxSeeds)
    return Wanted;
  int Index = Count++;
  amp_harness_report_number("seed", Wanted);
  char *Given = getenv(AMP_SEEDS_VARIABLE);
  for (; Given && *Given; --Index) {
    long Seed = strtol(Given, &Given, 10);
    if (Index == 0)
      return Seed;
  }
  return Wanted;
}

void __real_srand(unsigned Seed);
void __real_srandom(unsigned Seed);
void __real_srand48(long Seed);
void __wrap_srand(unsigned Seed) { __real_srand(chooseSeed(Seed)); }
void __wrap_srandom(unsigned Seed) { __real_srandom(chooseSeed(Seed)); }
void __wrap_srand48(long Seed) { __real_srand48(chooseSeed(Seed)); }
