// Sums the real time during which any call of the timed function is under way,
// so recursion and threads count once.

#include "Harness.h"

static _Atomic int Depth;
static _Atomic int64_t Total;
static _Atomic bool WasCalled;

bool amp_harness_is_timing(void) { return Depth > 0; }

int amp_timer_start(void) {
  if (Depth++ == 0) {
    WasCalled = true;
    Total -= amp_harness_read_real(CLOCK_MONOTONIC);
  }
  return 0;
}

void amp_timer_stop(int *Variable) {
  (void)Variable;
  if (--Depth == 0)
    Total += amp_harness_read_real(CLOCK_MONOTONIC);
}

__attribute__((destructor)) static void reportTimer(void) {
  // The function may have called `exit`.
  if (Depth > 0)
    Total += amp_harness_read_real(CLOCK_MONOTONIC);
  if (WasCalled)
    amp_harness_report_number("timer", Total);
}
