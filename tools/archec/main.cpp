#include "tools/archec/commands.h"

int main(int argc, char** argv) { return arche::runCommandLine(argc, argv, ARCHE_VERSION); }
