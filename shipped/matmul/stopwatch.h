#pragma once
/* For the programs that measure the machine; no patch has this. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Of this thread alone, so that a busy machine matters less. */
static double amp_mm_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
