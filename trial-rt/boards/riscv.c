// Any 32-bit RISC-V core in machine mode. Under `-icount shift=0`, QEMU's
// `minstret` is the number of executed instructions.

#include "Board.h"

#include <signal.h>

/// The assembler takes these instructions only as an extension.
#define WITH_CSR(Text)                                                         \
  ".option push\n.option arch, +zicsr\n" Text "\n.option pop"

__attribute__((used)) static void trapFor(uint32_t Cause) {
  enum { IllegalInstruction = 2, Breakpoint = 3 };
  amp_target_trap(Cause == IllegalInstruction || Cause == Breakpoint ? SIGILL
                                                                     : SIGSEGV);
}

__attribute__((naked, aligned(4))) static void onTrap(void) {
  __asm__(WITH_CSR("la sp, __stack\ncsrr a0, mcause\ntail trapFor"));
}

void amp_board_start(void) {
  __asm__ volatile(WITH_CSR("csrw mtvec, %0") : : "r"(onTrap));
}

uint64_t amp_board_read(void) {
  uint32_t Before, Low, After;
  __asm__ volatile(
      WITH_CSR("csrr %0, minstreth\ncsrr %1, minstret\ncsrr %2, minstreth")
      : "=r"(Before), "=r"(Low), "=r"(After));
  // If the high half has moved, the low half tells on which side we were.
  uint32_t High = After - ((After - Before) & (Low >> 31));
  return (uint64_t)High << 32 | Low;
}

uint64_t amp_board_between(uint64_t From, uint64_t To) { return To - From; }
