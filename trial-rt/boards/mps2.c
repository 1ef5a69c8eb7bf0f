// QEMU's MPS2 boards, whose cores have no counter. Under `-icount shift=7` an
// instruction takes 128 ns, which is 3.2 ticks of the board's 25 MHz clock. So
// a count follows from two readings by rounding.

#include "Board.h"

#include <signal.h>

#define REGISTER(Address) (*(volatile uint32_t *)(Address))
#define CENTISECONDS REGISTER(0x40028014)
#define TICKS REGISTER(0x40028018)
#define CONFIGURATION REGISTER(0xe000ed14)
#define FAULT_STATUS REGISTER(0xe000ed28)
#define MPU_CONTROL REGISTER(0xe000ed94)
#define MPU_REGION_BASE REGISTER(0xe000ed9c)
#define MPU_REGION_KIND REGISTER(0xe000eda0)

__attribute__((used)) static void trap(void) {
  enum { BadInstruction = 1 << 16 };
  amp_target_trap(FAULT_STATUS & BadInstruction ? SIGILL : SIGSEGV);
}

/// Every fault comes here, as no other is enabled.
__attribute__((naked)) void arm_hardfault_isr(void) {
  __asm__("ldr r0, =__stack\nmov sp, r0\nbl trap\n.ltorg");
}

void amp_board_start(void) {
  enum { Enable = 1, SelectRegion = 1 << 4, DefaultElsewhere = 1 << 2 };
  // The code lies at address 0, in what would be flash but here is RAM.
  enum { FourMegabytes = 21 << 1, ReadOnly = 6 << 24 };
  MPU_REGION_BASE = SelectRegion | 0;
  MPU_REGION_KIND = ReadOnly | FourMegabytes | Enable;
  // Below the stack, the board would ignore writes and read zeros.
  enum { QuarterGigabyte = 27 << 1 };
  MPU_REGION_BASE = 0x10000000 | SelectRegion | 1;
  MPU_REGION_KIND = QuarterGigabyte | Enable;
  MPU_CONTROL = DefaultElsewhere | Enable;
#ifndef __ARM_FEATURE_UNALIGNED
  enum { TrapUnaligned = 1 << 3 };
  CONFIGURATION |= TrapUnaligned;
#endif
}

uint64_t amp_board_read(void) {
  uint32_t Coarse = CENTISECONDS;
  return (uint64_t)Coarse << 32 | TICKS;
}

uint64_t amp_board_between(uint64_t From, uint64_t To) {
  // The ticks wrap every 172 s; the coarse clock tells how often they did.
  uint64_t About = ((To >> 32) - (From >> 32)) * 250000;
  uint64_t Ticks = About + (int32_t)((uint32_t)(To - From) - (uint32_t)About);
  return (5 * Ticks + 8) / 16;
}
