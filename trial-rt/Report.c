// The harness's settings come from the environment, and its findings go to a
// file.

#include "Harness.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

int64_t amp_harness_tick(void) {
  static _Atomic int64_t Tick = -1;
  if (Tick < 0) {
    const char *Setting = getenv(AMP_TICK_VARIABLE);
    Tick = Setting ? atoi(Setting) * (int64_t)(AmpSecond / 1000) : 0;
  }
  return Tick;
}

void amp_harness_report(const char *Key, const char *Value) {
  const char *Name = getenv(AMP_REPORT_VARIABLE);
  if (!Name)
    return;
  int SavedErrno = errno;
  // One write for a line, as other processes append too. A line that is lost
  // shows as a missing stamp or time.
  struct iovec Line[] = {{(void *)Key, strlen(Key)},
                         {" ", 1},
                         {(void *)Value, strlen(Value)},
                         {"\n", 1}};
  int File = open(Name, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (File >= 0) {
    // Over NFS, only a lock keeps two nodes from appending at one place.
    flock(File, LOCK_EX);
    (void)!writev(File, Line, 4);
    flock(File, LOCK_UN);
    close(File);
  }
  errno = SavedErrno;
}

void amp_harness_report_number(const char *Key, int64_t Value) {
  char Text[24];
  snprintf(Text, sizeof Text, "%lld", (long long)Value);
  amp_harness_report(Key, Text);
}
