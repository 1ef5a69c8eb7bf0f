#include "amp/trial/Shim.h"
#include "commands/Commands.h"
#include "commands/Resources.h"
#include "instrument/Instrument.h"

int main(int Argc, char **Argv) {
  return amp::runWithResources([&] {
    if (amp::startedAsShim())
      return amp::runShim(Argc, Argv, amp::instrumentUnit);
    return amp::runCommandLine(Argc, Argv);
  });
}
