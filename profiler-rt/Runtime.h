// What the parts of the runtime share. Its symbols are all exported, so that
// the copies in a program and in its shared libraries act as one.
#pragma once

#define AMP_RUNTIME
#include "Inline.h"
#include "RunFile.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define AMP_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/// Null until the first thread attaches.
extern AmpRun *amp_run;

/// Maps the shadow tables, unless that has been done.
void amp_map_tables(void);

/// Zeroed pages that take no memory until they are written; null on failure.
void *amp_reserve(size_t Size);

/// Ends the program with a message.
_Noreturn void amp_die(const char *Cause);

/// Records that one site's result came to another.
void amp_add_edge(unsigned Consumer, unsigned Producer);

/// Frees what the calling thread holds for calls.
void amp_release_transit(void);

/// A value with its shadow.
typedef struct {
  double Value;
  const AmpShadow *Shadow;
} Shadowed;

AMP_INLINE AmpShadow exactShadow(int Format, double Value) {
  (void)Value;
  // NOLINTNEXTLINE(bugprone-branch-clone): they differ in the fast engine.
  return Format == AmpFloat ? AMP_EXACT_f(Value) : AMP_EXACT_d(Value);
}

AMP_INLINE double fromBits(uint64_t Bits) {
  double Value;
  __builtin_memcpy(&Value, &Bits, sizeof Value);
  return Value;
}

/// The real at a place, which need not be aligned.
AMP_INLINE double realAt(int Format, AmpAddress Place) {
  return Format == AmpFloat ? *(const amp_loose_f *)Place
                            : *(const amp_loose_d *)Place;
}

AMP_INLINE unsigned checkOf(int Format, double Value) {
  return Format == AmpFloat ? amp_check_f((float)Value) : amp_check_d(Value);
}

AMP_INLINE AmpShadow shadowAt(int Format, AmpAddress Place) {
  double Value = realAt(Format, Place);
  return amp_get(amp_slot(Format, Place), checkOf(Format, Value),
                 exactShadow(Format, Value));
}
