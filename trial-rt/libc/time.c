// Programs have their own variables and functions named `time`, `times` and
// `clock`, whose uses `--wrap` would divert. So each of these is a member of
// the archive by itself, which the linker takes only for want of another.

#include "../Harness.h"

AMP_HIDDEN time_t amp_time(time_t *Result) __asm__("time");

time_t amp_time(time_t *Result) {
  int64_t Now = amp_harness_read(CLOCK_REALTIME_COARSE);
  // Whole seconds would hide a tick, and with it that a value follows the
  // clock. So the first few readings are hundreds of ticks apart.
  static _Thread_local int Readings;
  Now += 100 * amp_harness_tick() * (Readings < 4 ? Readings++ : 4);
  if (Result)
    *Result = Now / AmpSecond;
  return Now / AmpSecond;
}
