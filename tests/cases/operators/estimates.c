/* estimates STEP: checks the bounds that division and square root rely on, in
   exact integers, for every STEP-th argument. */
#include "amp_operators.h"

#include <stdio.h>
#include <stdlib.h>

typedef unsigned __int128 wide;

static int reciprocal_holds(wide a) {
  wide r = amp_op_reciprocal((amp_u32)a), one = (wide)1 << 63;
  return r * (a + 1) <= one && r * a >= one - (one >> 26);
}

static int inverse_root_holds(wide a) {
  wide r = amp_op_inverse_root((amp_u32)a), one = (wide)1 << 94;
  return r * r * (a + 1) <= one && r * r * a >= one - (one >> 24);
}

int main(int argc, char **argv) {
  amp_u64 step = argc == 2 ? strtoul(argv[1], NULL, 10) : 1;
  for (amp_u64 a = 0xffffffff; a >> 30 != 0; a -= step)
    if (!inverse_root_holds(a) || (a >> 31 && !reciprocal_holds(a))) {
      printf("WRONG: an estimate for %llx\n", (unsigned long long)a);
      return 1;
    }
  puts("the bounds hold");
}
