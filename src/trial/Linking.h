// A shim's part in a link: adding the harness, and seeing what goes in.
#pragma once

#include "CompilerLine.h"

namespace amp {

/// Writes a copy of the harness library that bears the stamp, a `digestOf`.
Error writeStampedHarness(const Path &Library, const std::string &Stamp);

/// What to append to a link so that it takes in the harness.
Words harnessArguments(const Path &Library, const Path &Compiler,
                       const CompilerLine &Line);

/// The files that a link names, also by `-L` and `-l`.
std::vector<Path> linkInputsOf(const CompilerLine &Line);

/// The digest of an object, or those of the members of an archive.
Words objectDigestsOf(const Path &File);

} // namespace amp
