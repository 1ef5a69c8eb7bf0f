#include "commands/Commands.h"

#include <CLI/CLI.hpp>

namespace amp {

int runCommandLine(int Argc, char **Argv) {
  CLI::App App("Tunes the floating-point precision of C and C++ programs.");
  App.set_version_flag("--version", "amp-rewrite " AMP_VERSION);
  CLI11_PARSE(App, Argc, Argv);
  return 0;
}

} // namespace amp
