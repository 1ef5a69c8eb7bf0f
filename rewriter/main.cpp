#include "commands/Commands.h"

int main(int Argc, char **Argv) { return amp::runCommandLine(Argc, Argv); }
