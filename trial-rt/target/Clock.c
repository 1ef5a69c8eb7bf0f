// The clock of a target. It follows the instructions, as on a core that does
// 100 million a second, or is fixed as on the host.

#include "Runtime.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

static int64_t now(bool IsDate) {
  int64_t Origin = (IsDate ? 1000000000 : 1) * (int64_t)AmpSecond;
  if (!amp_harness_tick())
    return Origin + 10 * amp_target_instructions();
  if (IsDate && getenv(AMP_LATE_VARIABLE))
    Origin += AmpSecond / 2 * 3;
  static int64_t Readings[2];
  if (!Readings[0] && !Readings[1])
    amp_harness_report("clock", "");
  // `time` reads this too, and whole seconds would hide a smaller step.
  return Origin + 100 * amp_harness_tick() * Readings[IsDate]++;
}

static struct timespec asTimespec(int64_t Time) {
  return (struct timespec){Time / AmpSecond, Time % AmpSecond};
}

static struct timeval asTimeval(int64_t Time) {
  return (struct timeval){Time / AmpSecond, Time % AmpSecond / 1000};
}

AMP_WEAK int clock_gettime(clockid_t Clock, struct timespec *Time) {
  *Time = asTimespec(now(Clock == CLOCK_REALTIME));
  return 0;
}

AMP_WEAK int gettimeofday(struct timeval *Time, void *Zone) {
  (void)Zone;
  if (Time)
    *Time = asTimeval(now(true));
  return 0;
}

AMP_WEAK int getrusage(int Who, struct rusage *Usage) {
  (void)Who;
  *Usage = (struct rusage){.ru_utime = asTimeval(now(false))};
  return 0;
}

AMP_WEAK clock_t times(struct tms *Usage) {
  clock_t Now = now(false) / (AmpSecond / CLOCKS_PER_SEC);
  if (Usage)
    *Usage = (struct tms){.tms_utime = Now};
  return Now;
}
