#include "Fuzzer.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Bytes, size_t Size) {
  amp::test::AMP_FUZZ({Bytes, Size});
  return 0;
}
