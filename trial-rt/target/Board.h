// What the runtime for targets needs of a board. A description names the file
// that defines the first three.
#pragma once

#include <stdint.h>

/// Called once, before any constructor: sets up the traps and the counter.
void amp_board_start(void);

/// A reading of the counter, in any form. It must always take the same number
/// of instructions, so that its own cost can be taken off exactly.
uint64_t amp_board_read(void);

/// The instructions that were executed from one reading to a later one.
uint64_t amp_board_between(uint64_t From, uint64_t To);

/// For a trap handler, on a sound stack: ends the run as the signal would.
__attribute__((noreturn)) void amp_target_trap(int Signal);
