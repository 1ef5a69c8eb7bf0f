#include "amp/trial/Shim.h"
#include "commands/Commands.h"

int main(int Argc, char **Argv) {
  if (amp::startedAsShim())
    return amp::runShim(Argc, Argv);
  return amp::runCommandLine(Argc, Argv);
}
