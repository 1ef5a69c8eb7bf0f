#include "commands/Commands.h"
#include "commands/CommandLine.h"

#include <iostream>

namespace amp {

int runCommandLine(int Argc, char **Argv) {
  // One line for each: {name, summary for --help, function}.
  const std::vector<Command> Commands = {
      {"profile", "Finds where a program loses digits", runProfile},
  };
  return dispatch(Commands, {Argv + 1, Argv + Argc}, std::cout, std::cerr);
}

} // namespace amp
