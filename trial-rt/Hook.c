// Preloaded into every process of a build. A compiler that was started by a
// path which the build put together, and so past the shims, hands itself over
// to them before its `main` runs.

#include "Protocol.h"

#include <limits.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool isCompilerName(const char *Name) {
  regex_t Form;
  if (regcomp(&Form, AMP_COMPILER_NAMES, REG_EXTENDED | REG_NOSUB))
    return false;
  bool Matches = regexec(&Form, Name, 0, NULL, 0) == 0;
  regfree(&Form);
  return Matches;
}

/// A script is caught by the compiler that it calls, and what lies in the
/// scratch folder is the project's own.
static bool isInstalledProgram(const char *File, const char *Scratch) {
  char Started[PATH_MAX], Running[PATH_MAX];
  return realpath(File, Started) && realpath("/proc/self/exe", Running) &&
         strcmp(Started, Running) == 0 &&
         strncmp(Running, Scratch, strlen(Scratch)) != 0;
}

// glibc gives a constructor the arguments of `main`.
__attribute__((constructor)) static void handOver(int Count, char **Words) {
  const char *Scratch = getenv(AMP_SCRATCH_VARIABLE);
  char *File = (char *)getauxval(AT_EXECFN);
  if (!Scratch || !File || Count < 1 || getenv(AMP_INSIDE_SHIM_VARIABLE) ||
      !isCompilerName(basename(File)) || !isInstalledProgram(File, Scratch))
    return;
  char **Line = calloc(Count + 2, sizeof *Line);
  if (Line && asprintf(Line, "%s/" AMP_LAUNCHER, Scratch) > 0) {
    Line[1] = File;
    memcpy(Line + 2, Words + 1, (Count - 1) * sizeof *Line);
    execv(Line[0], Line);
  }
  perror("amp-rewrite: error: cannot capture the compiler");
  _exit(1);
}
