#include "commands/Commands.h"
#include "commands/CommandLine.h"

#include <iostream>

namespace amp {

int runCommandLine(int Argc, char **Argv) {
  // One line for each: {name, summary for --help, function}.
  const std::vector<Command> Commands = {
      {"tune",
       "Finds a faster or more accurate program, and verifies the patch",
       runTune},

      {"check",
       "Finds precision slips in source files, without a build or a run",
       runCheck},
      {"init", "Writes a commented amp-rewrite.toml for a tree", runInit},
      {"profile", "Finds where a program loses digits", runProfile},
      {"rewrite", "Makes the patch for a plan, or for a profile and thresholds",
       runRewrite},
      {"sweep", "Tries all threshold vectors, and compares their results",
       runSweep},
      {"generate operators",
       "Prints integer-only operators for cores without an FPU",
       runGenerateOperators},
      {"cross",
       "Builds a program that runs on a target and counts its instructions",
       runCross},
      {"generate matmul",
       "Prints matrix-multiply kernels tuned for this machine",
       runGenerateMatmul},
      {"generate math",
       "Prints math functions fitted to ranges and a tolerance",
       runGenerateMath},

  };
  return dispatch(Commands, {Argv + 1, Argv + Argc}, std::cout, std::cerr);
}

} // namespace amp
