// The fixed clock. It advances by one tick for each reading, so what a program
// derives from it does not depend on the code between the readings.

#include "Harness.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>

int __real_clock_gettime(clockid_t Clock, struct timespec *Time);
int __real_gettimeofday(struct timeval *Time, void *Zone);
int __real_getrusage(int Who, struct rusage *Usage);

int64_t amp_harness_read_real(clockid_t Clock) {
  struct timespec Time = {0, 0};
  __real_clock_gettime(Clock, &Time);
  return Time.tv_sec * (int64_t)AmpSecond + Time.tv_nsec;
}

static int64_t delayOf(clockid_t Clock) {
  // The processor's time is a duration as it is.
  if (Clock == CLOCK_PROCESS_CPUTIME_ID || Clock == CLOCK_THREAD_CPUTIME_ID ||
      !getenv(AMP_LATE_VARIABLE))
    return 0;
  // Half a second changes a seed from the fraction, and no rounding. It would
  // change durations in the whole seconds of `time`.
  return Clock == CLOCK_REALTIME_COARSE ? AmpSecond : AmpSecond / 2 * 3;
}

int64_t amp_harness_read(clockid_t Clock) {
  int64_t Tick = amp_harness_tick();
  if (!Tick)
    return amp_harness_read_real(Clock);

  static _Atomic bool Reported;
  if (!Reported) {
    Reported = true;
    amp_harness_report("clock", "");
  }
  // A count for each thread keeps races out. A count for each clock makes the
  // first reading, the usual source of a seed, the same at every rate.
  static _Thread_local int64_t Readings[16];
  // Both origins lie in the past, so a wait for a deadline cannot hang.
  bool IsDate = Clock == CLOCK_REALTIME || Clock == CLOCK_REALTIME_COARSE;
  int64_t Origin = (IsDate ? 1000000000 : 1) * (int64_t)AmpSecond;
  return Origin + delayOf(Clock) + Tick * Readings[Clock & 15]++;
}

static struct timespec asTimespec(int64_t Time) {
  return (struct timespec){Time / AmpSecond, Time % AmpSecond};
}

static struct timeval asTimeval(int64_t Time) {
  return (struct timeval){Time / AmpSecond, Time % AmpSecond / 1000};
}

int __wrap_clock_gettime(clockid_t Clock, struct timespec *Time) {
  if (!amp_harness_tick())
    return __real_clock_gettime(Clock, Time);
  *Time = asTimespec(amp_harness_read(Clock));
  return 0;
}

int __wrap_timespec_get(struct timespec *Time, int Base) {
  *Time = asTimespec(amp_harness_read(CLOCK_REALTIME));
  return Base;
}

int __wrap_gettimeofday(struct timeval *Time, void *Zone) {
  int Result = __real_gettimeofday(Time, Zone);
  if (Time && amp_harness_tick())
    *Time = asTimeval(amp_harness_read(CLOCK_REALTIME));
  return Result;
}

int __wrap_getrusage(int Who, struct rusage *Usage) {
  if (!amp_harness_tick())
    return __real_getrusage(Who, Usage);
  // The memory in use is no result either, so it follows the clock too.
  int64_t Time = amp_harness_read(CLOCK_PROCESS_CPUTIME_ID);
  *Usage = (struct rusage){.ru_utime = asTimeval(Time),
                           .ru_stime = asTimeval(Time / 8),
                           .ru_maxrss = 400 * amp_harness_tick() / 1000};
  return 0;
}

// These four never call their originals, whose libraries may not be linked.

double __wrap_omp_get_wtime(void) {
  return amp_harness_read(CLOCK_MONOTONIC) / (double)AmpSecond;
}

double __wrap_MPI_Wtime(void) { return __wrap_omp_get_wtime(); }

int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void) {
  return amp_harness_read(CLOCK_MONOTONIC);
}

int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv(void) {
  return amp_harness_read(CLOCK_REALTIME);
}
