// See time.c for why this is not wrapped.

#include "../Harness.h"

AMP_HIDDEN clock_t amp_clock(void) __asm__("clock");

clock_t amp_clock(void) {
  return amp_harness_read(CLOCK_PROCESS_CPUTIME_ID) /
         (AmpSecond / CLOCKS_PER_SEC);
}
