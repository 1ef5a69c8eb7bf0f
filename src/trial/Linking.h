// A shim's part in a link: adding the harness, and seeing what goes in.
#pragma once

#include "Capture.h"

namespace amp {

/// Seeds.c and Streams.cpp in trial-rt/ have a `__wrap_` function for each.
constexpr const char *WrappedSeeds[] = {"srand", "srandom", "srand48"};
constexpr const char *WrappedStreams[] = {"_ZNSolsEf", "_ZNSolsEd", "_ZNSolsEe",
                                          "_ZNSo9_M_insertIdEERSoT_",
                                          "_ZNSo9_M_insertIeEERSoT_"};

/// Writes a copy of the harness library that bears the stamp, a `digestOf`.
Error writeStampedHarness(const Path &Library, const std::string &Stamp);

/// What to append to a link so that it takes in the harness.
Words harnessArguments(const Path &Library, const Path &Compiler,
                       const CompilerLine &Line);

/// The files that a link names, also by `-L` and `-l`; without their digests.
std::vector<LinkInput> linkInputsOf(const CompilerLine &Line);

/// Fills in its digests.
void inspect(LinkInput &Input);

} // namespace amp
