// Prints every real that goes to a file with 17 digits. Only the image for
// accuracy runs has this, so it costs the counted runs nothing. All of
// picolibc's printing passes through `vfprintf`, which takes no new letters; so
// it gets the format one conversion at a time.

#include "Runtime.h"

#include <ctype.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

int __real_vfprintf(FILE *Stream, const char *Format, va_list Values);

void amp_harness_widen(char Text[AmpWideSize], long double Value,
                       bool SpaceBefore, bool SpaceAfter) {
  snprintf(Text, AmpWideSize, "%s%.16e%s", SpaceBefore ? " " : "",
           (double)Value, SpaceAfter ? " " : "");
}

/// `Next` is what follows it in the format.
static int printReal(FILE *Stream, const char *Conversion, const char *Next,
                     va_list *Values) {
  size_t Flags = strspn(Conversion, "%-+ #0'");
  int Width = Conversion[Flags] == '*' ? va_arg(*Values, int)
                                       : isdigit(Conversion[Flags] & 0xff);
  if (strstr(Conversion, ".*"))
    (void)va_arg(*Values, int);
  long double Value = strchr(Conversion, 'L') ? va_arg(*Values, long double)
                                              : va_arg(*Values, double);
  // A space stands for the padding that may have kept two columns apart.
  bool Left = Width < 0 || strchr(Conversion, '-');
  bool MayFuse = isdigit(*Next & 0xff) || (*Next == '%' && Next[1] != '%');
  char Text[AmpWideSize];
  amp_harness_widen(Text, Value, Width && !Left, (Width && Left) || MayFuse);
  return fputs(Text, Stream) < 0 ? -1 : (int)strlen(Text);
}

static int printOther(FILE *Stream, const char *Conversion, va_list *Values) {
  va_list Copy;
  va_copy(Copy, *Values);
  int Printed = __real_vfprintf(Stream, Conversion, Copy);
  va_end(Copy);
  const char *Letter = Conversion + strlen(Conversion) - 1;
  for (const char *At = Conversion; At < Letter; ++At)
    if (*At == '*')
      (void)va_arg(*Values, int);
  if (strchr("spn", *Letter))
    (void)va_arg(*Values, void *);
  else if (strstr(Conversion, "ll") || strchr(Conversion, 'j'))
    (void)va_arg(*Values, long long);
  else if (strpbrk(Conversion, "lzt"))
    (void)va_arg(*Values, long);
  else if (*Letter != '%')
    (void)va_arg(*Values, int);
  return Printed;
}

int __wrap_vfprintf(FILE *Stream, const char *Format, va_list Given) {
  // A stream without a buffer writes to memory, for `sprintf`.
  if (!(Stream->flags & __SBUF))
    return __real_vfprintf(Stream, Format, Given);
  va_list Values;
  va_copy(Values, Given);
  int Total = 0;
  while (*Format && Total >= 0) {
    char Conversion[32] = {0};
    size_t Length =
        *Format == '%' ? 2 + strspn(Format + 1, "0123456789*.-+ #'hlLjzt") : 1;
    int Printed;
    if (Length == 1 || Length >= sizeof Conversion || !Format[Length - 1]) {
      Printed = putc(*Format++, Stream) == EOF ? -1 : 1;
    } else {
      memcpy(Conversion, Format, Length);
      Format += Length;
      Printed = strchr("aAeEfFgG", Format[-1])
                    ? printReal(Stream, Conversion, Format, &Values)
                    : printOther(Stream, Conversion, &Values);
    }
    Total = Printed < 0 ? -1 : Total + Printed;
  }
  va_end(Values);
  return Total;
}
