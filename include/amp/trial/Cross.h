// Builds programs that run on a target. Such a program is a script that starts
// the emulator, so it takes arguments, streams and files as any other does.
#pragma once

#include "amp/trial/Target.h"

namespace amp {

/// Compiles and links in one step. The arguments are the compiler's, such as
/// `-O2 a.c -lm`, with paths from `Folder`. The image is `Program` with `.elf`
/// added. Sources may include <amp_count.h> to count a part of themselves, and
/// a run appends its whole count to the file that `AMP_COST` names.
/// Gives the compiler's warnings.
Expected<std::string> crossBuild(const Target &Machine,
                                 const std::vector<std::string> &Arguments,
                                 const Path &Folder, const Path &Program);

/// The bytes of code and constants in an ELF file; 0 for any other.
uint64_t codeSizeOf(const Path &Image);

} // namespace amp
