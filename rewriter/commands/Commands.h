#pragma once

namespace amp {

/// Runs the command line, and gives the exit status.
int runCommandLine(int Argc, char **Argv);

} // namespace amp
