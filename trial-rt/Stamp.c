// Proves which build is running. Each executable and shared library has its
// own copy of this file.

#include "Harness.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

// Not const, or the compiler could copy the blank into its code.
AMP_HIDDEN char amp_harness_stamp[] = AMP_BLANK_STAMP;

static bool holdsStamp(const struct dl_phdr_info *Module) {
  uintptr_t Offset = (uintptr_t)amp_harness_stamp - Module->dlpi_addr;
  for (int I = 0; I < Module->dlpi_phnum; ++I) {
    const ElfW(Phdr) *Segment = &Module->dlpi_phdr[I];
    if (Segment->p_type == PT_LOAD &&
        Offset - Segment->p_vaddr < Segment->p_memsz)
      return true;
  }
  return false;
}

static int reportModule(struct dl_phdr_info *Module, size_t Size, void *Data) {
  (void)Size, (void)Data;
  char File[PATH_MAX];
  if (realpath(*Module->dlpi_name ? Module->dlpi_name : "/proc/self/exe", File))
    amp_harness_report(holdsStamp(Module) ? "module" : "loaded", File);
  return 0;
}

// Runs again at exit, to see what `dlopen` has brought in.
__attribute__((constructor(101), destructor)) static void reportModules(void) {
  if (!getenv(AMP_REPORT_VARIABLE))
    return;
  int SavedErrno = errno;
  amp_harness_report("stamp", amp_harness_stamp);
  dl_iterate_phdr(reportModule, NULL);
  errno = SavedErrno;
}
