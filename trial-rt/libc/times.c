// See time.c for why this is not wrapped.

#include "../Harness.h"

#include <sys/syscall.h>
#include <sys/times.h>
#include <unistd.h>

AMP_HIDDEN clock_t amp_times(struct tms *Usage) __asm__("times");

clock_t amp_times(struct tms *Usage) {
  if (!amp_harness_tick())
    return syscall(SYS_times, Usage);
  clock_t Now = amp_harness_read(CLOCK_PROCESS_CPUTIME_ID) /
                (AmpSecond / sysconf(_SC_CLK_TCK));
  if (Usage)
    *Usage = (struct tms){.tms_utime = Now, .tms_stime = Now};
  return Now;
}
