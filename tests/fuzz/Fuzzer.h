// What the fuzzers share. Each is a program of its own.
#pragma once

#include "amp/support/Files.h"

#include <fstream>

namespace amp::test {

void fuzzProfile(std::string_view Input);
void fuzzPlan(std::string_view Input);
void fuzzConfig(std::string_view Input);
void fuzzOutput(std::string_view Input);

/// For the readers that take a path. The fuzzers run in a scratch folder.
inline Path saved(std::string_view Input, const Path &Name) {
  // A file that is written over goes to the disk at once.
  std::filesystem::remove(Name);
  std::ofstream(Name) << Input;
  return std::filesystem::absolute(Name);
}

inline void require(bool Holds, const char *Claim) {
  if (!Holds)
    llvm::report_fatal_error(llvm::Twine("it is not so that ") + Claim);
}

} // namespace amp::test
