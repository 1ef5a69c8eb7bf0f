// The program that the seeds are made from.
#pragma once

#include "extract/Extract.h"

namespace amp::test {

inline const Path SampleRoot = AMP_SOURCE_DIR "/tests/fuzz/sample";

inline const Program &sample() {
  static const Program Parsed = llvm::cantFail(extractProgram(
      {{.Directory = SampleRoot, .Source = SampleRoot / "sample.c"}},
      SampleRoot, [](const std::string &) { return true; }));
  return Parsed;
}

} // namespace amp::test
