// Prints every real that goes to a file with 17 digits. The format's letters
// for reals are exchanged for ones that we register with glibc, which thus
// still deals with `*` and with numbered arguments.

#include "Harness.h"

#include <ctype.h>
#include <printf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Wide = 'W', WideThenSpace = 'Y' };

void amp_harness_widen(char Text[AmpWideSize], long double Value,
                       bool SpaceBefore, bool SpaceAfter) {
  const char *Before = SpaceBefore ? " " : "", *After = SpaceAfter ? " " : "";
  // The form for double is the faster one.
  if (Value == (double)Value)
    snprintf(Text, AmpWideSize, "%s%.16e%s", Before, (double)Value, After);
  else
    snprintf(Text, AmpWideSize, "%s%.16Le%s", Before, Value, After);
  char *DecimalComma = strchr(Text, ',');
  if (DecimalComma)
    *DecimalComma = '.';
}

static int printWide(FILE *Stream, const struct printf_info *Info,
                     const void *const *Values) {
  long double Value = Info->is_long_double ? *(const long double *)*Values
                                           : *(const double *)*Values;
  // A space stands for the padding that may have kept two columns apart.
  bool Padded = Info->width > 0;
  char Text[AmpWideSize];
  amp_harness_widen(Text, Value, Padded && !Info->left,
                    (Padded && Info->left) || Info->spec == WideThenSpace);
  return fputs(Text, Stream) < 0 ? -1 : (int)strlen(Text);
}

static int describeWide(const struct printf_info *Info, size_t Count,
                        int *Types, int *Sizes) {
  (void)Sizes;
  if (Count > 0)
    *Types = PA_DOUBLE | (Info->is_long_double ? PA_FLAG_LONG_DOUBLE : 0);
  return 1;
}

/// A copy of the format with our letters; null if it needs none.
static char *widenFormat(const char *Format) {
  if (!amp_harness_tick())
    return NULL;
  char *Copy = NULL;
  for (const char *At = Format; (At = strchr(At, '%')); ++At) {
    At += 1 + strspn(At + 1, "0123456789$*.-+ #'IlL");
    if (!*At)
      break;
    if (!strchr("aAeEfFgG", *At))
      continue;
    if (!Copy && !(Copy = strdup(Format)))
      abort();
    bool MayFuse =
        isdigit((unsigned char)At[1]) || (At[1] == '%' && At[2] != '%');
    Copy[At - Format] = MayFuse ? WideThenSpace : Wide;
  }
  static _Atomic bool Registered;
  if (Copy && !Registered) {
    register_printf_specifier(Wide, printWide, describeWide);
    register_printf_specifier(WideThenSpace, printWide, describeWide);
    Registered = true;
  }
  return Copy;
}

int __real_vfprintf(FILE *Stream, const char *Format, va_list Values);
int __real_vdprintf(int File, const char *Format, va_list Values);

int __wrap_vfprintf(FILE *Stream, const char *Format, va_list Values) {
  // A stream without a descriptor writes to memory, as `sprintf` does.
  char *Widened =
      amp_harness_tick() && fileno(Stream) >= 0 ? widenFormat(Format) : NULL;
  int Result = __real_vfprintf(Stream, Widened ? Widened : Format, Values);
  free(Widened);
  return Result;
}

int __wrap_vdprintf(int File, const char *Format, va_list Values) {
  char *Widened = widenFormat(Format);
  int Result = __real_vdprintf(File, Widened ? Widened : Format, Values);
  free(Widened);
  return Result;
}

int __wrap_vprintf(const char *Format, va_list Values) {
  return __wrap_vfprintf(stdout, Format, Values);
}

#define RETURN_PRINTED(Function, Target)                                       \
  va_list Values;                                                              \
  va_start(Values, Format);                                                    \
  int Result = Function(Target, Format, Values);                               \
  va_end(Values);                                                              \
  return Result

int __wrap_printf(const char *Format, ...) {
  RETURN_PRINTED(__wrap_vfprintf, stdout);
}

int __wrap_fprintf(FILE *Stream, const char *Format, ...) {
  RETURN_PRINTED(__wrap_vfprintf, Stream);
}

int __wrap_dprintf(int File, const char *Format, ...) {
  RETURN_PRINTED(__wrap_vdprintf, File);
}

// What _FORTIFY_SOURCE turns them into. `Level` only asks for checks of `%n`.
#pragma GCC diagnostic ignored "-Wunused-parameter"

int __wrap___printf_chk(int Level, const char *Format, ...) {
  RETURN_PRINTED(__wrap_vfprintf, stdout);
}

int __wrap___fprintf_chk(FILE *Stream, int Level, const char *Format, ...) {
  RETURN_PRINTED(__wrap_vfprintf, Stream);
}

int __wrap___dprintf_chk(int File, int Level, const char *Format, ...) {
  RETURN_PRINTED(__wrap_vdprintf, File);
}

int __wrap___vprintf_chk(int Level, const char *Format, va_list Values) {
  return __wrap_vfprintf(stdout, Format, Values);
}

int __wrap___vfprintf_chk(FILE *Stream, int Level, const char *Format,
                          va_list Values) {
  return __wrap_vfprintf(Stream, Format, Values);
}

int __wrap___vdprintf_chk(int File, int Level, const char *Format,
                          va_list Values) {
  return __wrap_vdprintf(File, Format, Values);
}
