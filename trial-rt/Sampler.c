// Notes where the processor is at each tick of the profiling timer.

#include "Harness.h"

#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { MostSamples = 1 << 16 };

static uintptr_t *Samples;
static _Atomic int Count;
static bool OnlyWhileTimed;

static void takeSample(int Signal, siginfo_t *Cause, void *Context) {
  (void)Signal, (void)Cause;
  if (Count >= MostSamples || (OnlyWhileTimed && !amp_harness_is_timing()))
    return;
  const mcontext_t *Registers = &((ucontext_t *)Context)->uc_mcontext;
#if defined(__x86_64__)
  Samples[Count++ % MostSamples] = (uintptr_t)Registers->gregs[REG_RIP];
#elif defined(__aarch64__)
  Samples[Count++ % MostSamples] = Registers->pc;
#else
  (void)Registers;
#endif
}

// Not static, so that the link can ask for this file.
__attribute__((constructor)) AMP_HIDDEN void amp_harness_sample(void) {
  struct sigaction Handler = {.sa_sigaction = takeSample,
                              .sa_flags = SA_SIGINFO | SA_RESTART};
  struct itimerval Period = {{0, 1000}, {0, 1000}};
  if (!getenv(AMP_SAMPLES_VARIABLE) ||
      !(Samples = calloc(MostSamples, sizeof *Samples)))
    return;
  OnlyWhileTimed = getenv(AMP_SAMPLES_TIMED_VARIABLE);
  sigaction(SIGPROF, &Handler, NULL);
  setitimer(ITIMER_PROF, &Period, NULL);
}

static int writeSamplesIn(struct dl_phdr_info *Module, size_t Size,
                          void *File) {
  (void)Size;
  char *Name =
      realpath(*Module->dlpi_name ? Module->dlpi_name : "/proc/self/exe", NULL);
  for (int I = 0; Name && I < Module->dlpi_phnum; ++I) {
    const ElfW(Phdr) *Segment = &Module->dlpi_phdr[I];
    for (int J = 0; Segment->p_type == PT_LOAD && J < Count && J < MostSamples;
         ++J)
      if (Samples[J] - Module->dlpi_addr - Segment->p_vaddr < Segment->p_memsz)
        fprintf(File, "%zu %s\n", (size_t)(Samples[J] - Module->dlpi_addr),
                Name);
  }
  free(Name);
  return 0;
}

__attribute__((destructor)) static void writeSamples(void) {
  FILE *File = Count ? fopen(getenv(AMP_SAMPLES_VARIABLE), "a") : NULL;
  if (!File)
    return;
  // Other processes append too.
  setvbuf(File, NULL, _IOLBF, 0);
  dl_iterate_phdr(writeSamplesIn, File);
  fclose(File);
}
