// Only the entry point. All else is in a library, so that tests can run a command without starting a process.
#include "tools/archec/commands.h"

int main(int argc, char** argv) { return arche::runCommandLine(argc, argv, ARCHE_VERSION); }
