#include "amp/trial/Shim.h"
#include "amp/trial/Worker.h"
#include "commands/Commands.h"
#include "commands/Resources.h"
#include "instrument/Instrument.h"

int main(int Argc, char **Argv) {
  return amp::runWithResources([&] {
    if (amp::startedAsShim())
      return amp::runShim(Argc, Argv, amp::instrumentUnit);
    if (Argc == 3 && Argv[1] == amp::WorkerArgument)
      return amp::runWorker(Argv[2]);
    return amp::runCommandLine(Argc, Argv);
  });
}
