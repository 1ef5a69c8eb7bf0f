// Each command has a file of its own, and gives the exit status.
#pragma once

#include "commands/Options.h"

namespace amp {

Expected<int> runTune(const Options &Given);
Expected<int> runCheck(const Options &Given);
Expected<int> runInit(const Options &Given);
Expected<int> runProfile(const Options &Given);
Expected<int> runRewrite(const Options &Given);
Expected<int> runSweep(const Options &Given);
Expected<int> runGenerateOperators(const Options &Given);
Expected<int> runCross(const Options &Given);
Expected<int> runGenerateMath(const Options &Given);
Expected<int> runGenerateMatmul(const Options &Given);

/// Runs the command line, and gives the exit status.
int runCommandLine(int Argc, char **Argv);

} // namespace amp
