// Counts instructions. What the counting itself takes is measured at the start,
// on calls with nothing between them, and taken off.

#include "Runtime.h"
#include "amp_count.h"

/// Or the calls that we measure would not be those that programs make.
#define AS_CALLED __attribute__((noipa))

static uint64_t Origin, Since, Empty;

AS_CALLED void amp_count_start(void) { Since = amp_board_read(); }

AS_CALLED unsigned long long amp_count_stop(void) {
  uint64_t Now = amp_board_read();
  return amp_board_between(Since, Now) - Empty;
}

/// Recursion counts once.
static struct {
  uint32_t Depth, InnerCalls;
  uint64_t Since, Total;
  bool WasCalled;
} Timer;
static uint32_t OuterCost, InnerCost;

AS_CALLED int amp_timer_start(void) {
  if (Timer.Depth++ == 0)
    Timer.Since = amp_board_read();
  else
    ++Timer.InnerCalls;
  return 0;
}

AS_CALLED void amp_timer_stop(int *Variable) {
  (void)Variable;
  if (--Timer.Depth)
    return;
  uint64_t Now = amp_board_read();
  Timer.Total += amp_board_between(Timer.Since, Now) - OuterCost -
                 (uint64_t)Timer.InnerCalls * InnerCost;
  Timer.InnerCalls = 0;
  Timer.WasCalled = true;
}

#define TIMED(Name)                                                            \
  int Name __attribute__((cleanup(amp_timer_stop), unused)) = amp_timer_start()

static AS_CALLED void timeNothing(void) { TIMED(Outer); }

static AS_CALLED void timeTwice(void) {
  TIMED(Outer);
  TIMED(Inner);
}

static uint32_t costOf(void (*Timed)(void)) {
  Timed();
  uint32_t Cost = Timer.Total;
  Timer.Total = Timer.WasCalled = 0;
  return Cost;
}

static AS_CALLED void countNothing(void) {
  amp_count_start();
  Empty = amp_count_stop();
}

void amp_target_start_counting(void) {
  countNothing();
  OuterCost = costOf(timeNothing);
  InnerCost = costOf(timeTwice);
  Origin = amp_board_read();
}

uint64_t amp_target_instructions(void) {
  return amp_board_between(Origin, amp_board_read());
}

bool amp_target_timed(uint64_t *Instructions) {
  // The function may have called `exit`.
  if (Timer.Depth) {
    Timer.Depth = 1;
    amp_timer_stop(NULL);
  }
  *Instructions = Timer.Total;
  return Timer.WasCalled;
}
