// Shared by the parts of the runtime for targets. It stands on picolibc and
// semihosting, by which a program has QEMU make system calls for it.
#pragma once

#include "../Harness.h"
#include "Board.h"

/// Programs may have their own `read`, `times` and so on.
#define AMP_WEAK __attribute__((weak))

void amp_target_open_streams(void);
void amp_target_flush_streams(void);

void amp_target_start_counting(void);
/// Since then.
uint64_t amp_target_instructions(void);
/// Whether the timed function was called, and the instructions in it.
bool amp_target_timed(uint64_t *Instructions);
