// Prints with 17 digits every real that libstdc++ puts to a file or terminal.
// Only programs that put reals to streams link this file.

#include "Harness.h"

#include <ext/stdio_sync_filebuf.h>
#include <fstream>
#include <ostream>

namespace {

bool goesToFile(const std::ostream &Stream) {
  std::streambuf *Buffer = Stream.rdbuf();
  return dynamic_cast<std::filebuf *>(Buffer) ||
         dynamic_cast<__gnu_cxx::stdio_sync_filebuf<char> *>(Buffer);
}

std::ostream &putWide(std::ostream &Stream, long double Value) {
  bool Padded = Stream.width(0) > 0;
  bool Left = (Stream.flags() & std::ios::adjustfield) == std::ios::left;
  char Text[AmpWideSize];
  amp_harness_widen(Text, Value, Padded && !Left, Padded && Left);
  return Stream << Text;
}

} // namespace

// Pointers stand for the references, which C linkage does not allow.
#define WRAP(Symbol, Real)                                                     \
  extern "C" std::ostream *__real_##Symbol(std::ostream *, Real);              \
  extern "C" std::ostream *__wrap_##Symbol(std::ostream *Stream, Real Value) { \
    return amp_harness_tick() && goesToFile(*Stream)                           \
               ? &putWide(*Stream, Value)                                      \
               : __real_##Symbol(Stream, Value);                               \
  }

// `operator<<`, and the `_M_insert` that is left when that is inlined.
WRAP(_ZNSolsEf, float)
WRAP(_ZNSolsEd, double)
WRAP(_ZNSolsEe, long double)
WRAP(_ZNSo9_M_insertIdEERSoT_, double)
WRAP(_ZNSo9_M_insertIeEERSoT_, long double)
