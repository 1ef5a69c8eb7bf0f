// Shared by the parts of the harness. The linker's `--wrap=f` sends a
// program's calls of `f` to `__wrap_f`, and ours of `__real_f` to `f`.
#pragma once

#include "Protocol.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define AMP_HIDDEN __attribute__((visibility("hidden")))

#ifdef __cplusplus
extern "C" {
#endif

/// The fixed clock's step in nanoseconds; 0 outside accuracy runs.
AMP_HIDDEN int64_t amp_harness_tick(void);

/// Appends a line to the report, if one is asked for.
AMP_HIDDEN void amp_harness_report(const char *Key, const char *Value);
AMP_HIDDEN void amp_harness_report_number(const char *Key, int64_t Value);

/// A reading in nanoseconds: of the fixed clock, if that is on.
int64_t amp_harness_read(clockid_t Clock);
AMP_HIDDEN int64_t amp_harness_read_real(clockid_t Clock);

/// Whether a call of the timed function is under way.
bool amp_harness_is_timing(void);

enum { AmpSecond = 1000000000, AmpWideSize = 40 };

/// Spells a real with 17 digits, and a space on either side if asked.
AMP_HIDDEN void amp_harness_widen(char Text[AmpWideSize], long double Value,
                                  bool SpaceBefore, bool SpaceAfter);

#ifdef __cplusplus
}
#endif
