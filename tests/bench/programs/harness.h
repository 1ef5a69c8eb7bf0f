// A kernel defines `prepare` and `compute`, over `real`, at SCALE times its
// usual memory. The program computes as often as its argument says, and prints
// the processor time of the fastest round, its peak memory in kB and a result.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

typedef REAL real;
#define MATH(Name) _Generic((real)0, float: Name##f, double: Name)

static void prepare(void);
static real compute(void);

static real randomReal(void) { return rand() / (real)RAND_MAX; }

static long nanoseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000000000 + Now.tv_nsec;
}

int main(int Count, char **Arguments) {
  long Best = -1;
  real Result = 0;
  for (int Round = Count > 1 ? atoi(Arguments[1]) : 1; Round > 0; --Round) {
    prepare();
    long Start = nanoseconds();
    Result += compute();
    long Taken = nanoseconds() - Start;
    if (Best < 0 || Taken < Best)
      Best = Taken;
  }
  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  printf("%ld %ld %g\n", Best, Usage.ru_maxrss, Result);
}
