// A machine other than the host, as its file in `shipped/targets` or a user's
// own describes it. docs/targets.md has the keys. Wherever a pointer to one is
// null, the host is meant.
#pragma once

#include "amp/support/Files.h"

namespace amp {

struct Target {
  std::string Name;

  bool HasFpu = false;
  /// One or two instructions give the 64-bit product of 32-bit integers.
  bool HasWideMultiply = false;
  bool HasDivide = false;
  bool HasCountLeadingZeros = false;

  /// Program names or paths. There may be none for C++.
  std::string Compiler, CxxCompiler;
  /// For every compile and link.
  std::vector<std::string> Flags;
  /// These follow `Flags`, by the language of the unit or the program.
  std::vector<std::string> CFlags, CxxFlags;
  std::vector<std::string> LinkFlags;
  /// The C file that counts instructions and catches traps.
  Path Board;
  /// The command that runs an image, whose path is appended to it.
  std::vector<std::string> Emulator;
  /// The Debian package for "compiler", "libc", "libstdc++" and "emulator".
  std::map<std::string, std::string> Packages;

  /// The user's own cross-build, which takes the place of ours; mostly empty.
  std::string OwnBuild;
  /// With that, the command on the target for each command on the host.
  std::map<std::string, std::string> OwnRuns;
};

/// Of those that we ship.
std::vector<std::string> targetNames();

/// By one of those names, or by the path of a description.
Expected<Target> loadTarget(const std::string &NameOrFile);

} // namespace amp
