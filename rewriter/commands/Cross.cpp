// Builds a program for a target in one step, for tests and measurements.
#include "amp/trial/Cross.h"
#include "commands/Commands.h"

#include <llvm/Support/CommandLine.h>

namespace amp {

Expected<int> runCross(const Options &Given) {
  if (!Given.Machine)
    return fail("cross needs --target NAME, for another machine than the host");
  llvm::BumpPtrAllocator Storage;
  llvm::StringSaver Saver(Storage);
  llvm::SmallVector<const char *> Split;
  llvm::cl::TokenizeGNUCommandLine(Given.CompilerArguments, Saver, Split);
  std::vector<std::string> Arguments(Split.begin(), Split.end());
  auto Output = llvm::find(Arguments, "-o");
  if (Arguments.end() - Output < 2)
    return fail("--cc must name the program, as in '-O2 main.c -o main'");
  Path Program = Output[1];
  Arguments.erase(Output, Output + 2);
  fmt::print(
      stderr, "{}",
      AMP_TRY(crossBuild(*Given.Machine, Arguments, Given.Directory, Program)));
  return 0;
}

} // namespace amp
