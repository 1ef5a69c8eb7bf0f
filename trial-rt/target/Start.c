// The start and the end of a program. Semihosting joins the arguments by spaces
// and has no environment, so the script that starts QEMU puts the arguments in
// QEMU's environment, and we read that from /proc.

#include "Runtime.h"

#include <semihost.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MostWords = 4096, MostBytes = 256 << 10 };

static char *Variables[MostWords], *Arguments[MostWords];
static int ArgumentCount;
static int64_t Tick;

static void say(const char *Message) {
  int Errors = sys_semihost_open(":tt", SH_OPEN_A);
  sys_semihost_write(Errors, Message, strlen(Message));
}

static __attribute__((noreturn)) void stop(const char *Message, int Status) {
  say(Message);
  sys_semihost_exit_extended(Status);
}

/// `atoi` would add to the size of every program.
static unsigned numberAt(const char *Text) {
  unsigned Number = 0;
  for (; Text && *Text >= '0' && *Text <= '9'; ++Text)
    Number = 10 * Number + (*Text - '0');
  return Number;
}

static void readEnvironment(void) {
  static const char TooLarge[] =
      "amp-rewrite: the arguments and the environment are too large\n";
  static char Bytes[MostBytes];
  int File = sys_semihost_open("/proc/self/environ", SH_OPEN_R_B);
  char *End = Bytes + MostBytes - sys_semihost_read(File, Bytes, MostBytes);
  sys_semihost_close(File);
  if (End == Bytes + MostBytes)
    stop(TooLarge, 126);
  enum { Prefix = sizeof AMP_ARGUMENT_VARIABLE - 1 };
  unsigned Count = 0;
  for (char *Entry = Bytes; Entry < End; Entry += strlen(Entry) + 1) {
    bool IsArgument = strncmp(Entry, AMP_ARGUMENT_VARIABLE, Prefix) == 0;
    unsigned Index = IsArgument ? numberAt(Entry + Prefix) : Count++;
    if (Index >= MostWords - 1)
      stop(TooLarge, 126);
    if (IsArgument)
      Arguments[Index] = strchr(Entry, '=') + 1;
    else
      Variables[Index] = Entry;
    ArgumentCount += IsArgument;
  }
  environ = Variables;
}

static void start(void) {
  amp_board_start();
  readEnvironment();
  Tick = numberAt(getenv(AMP_TICK_VARIABLE)) * (AmpSecond / 1000);
  amp_target_open_streams();
  amp_target_start_counting();
}

__attribute__((section(".preinit_array"),
               used)) static void (*const Start)(void) = start;

int __real_main(int Count, char **Words, char **Environment);
int __wrap_main(void) { return __real_main(ArgumentCount, Arguments, environ); }

void *__real_sbrk(ptrdiff_t Bytes);

/// Programs from a host seldom check `malloc`, and would fail in obscure ways.
void *__wrap_sbrk(ptrdiff_t Bytes) {
  static bool WasSaid;
  void *Start = __real_sbrk(Bytes);
  if (Start == (void *)-1 && !WasSaid) {
    WasSaid = true;
    say("amp-rewrite: the target has no memory left for `malloc`\n");
  }
  return Start;
}

int64_t amp_harness_tick(void) { return Tick; }

/// Appends a line, in one write, to the file that a variable names.
static void append(const char *Variable, const char *Key, const char *Value) {
  const char *Name = getenv(Variable);
  if (!Name)
    return;
  char Line[64];
  char *End = stpcpy(stpcpy(stpcpy(Line, Key), *Key ? " " : ""), Value);
  *End++ = '\n';
  int File = sys_semihost_open(Name, SH_OPEN_A);
  // QEMU 7 opens it at its start.
  sys_semihost_seek(File, sys_semihost_flen(File));
  sys_semihost_write(File, Line, End - Line);
  sys_semihost_close(File);
}

static void appendNumber(const char *Variable, const char *Key, int64_t Value) {
  char Digits[24], *First = Digits + sizeof Digits;
  *--First = 0;
  uint64_t Rest = Value < 0 ? -(uint64_t)Value : (uint64_t)Value;
  do
    *--First = '0' + Rest % 10;
  while (Rest /= 10);
  if (Value < 0)
    *--First = '-';
  append(Variable, Key, First);
}

void amp_harness_report(const char *Key, const char *Value) {
  append(AMP_REPORT_VARIABLE, Key, Value);
}

void amp_harness_report_number(const char *Key, int64_t Value) {
  appendNumber(AMP_REPORT_VARIABLE, Key, Value);
}

void _exit(int Status) {
  uint64_t Timed;
  bool WasTimed = amp_target_timed(&Timed);
  amp_target_flush_streams();
  appendNumber(AMP_COST_VARIABLE, "", amp_target_instructions());
  if (WasTimed)
    amp_harness_report_number("timed", Timed);
  sys_semihost_exit_extended(Status & 0xff);
}

void amp_target_trap(int Signal) {
  stop(Signal == SIGSEGV ? "amp-rewrite: trap: a bad memory access\n"
                         : "amp-rewrite: trap: an illegal instruction\n",
       128 + Signal);
}
