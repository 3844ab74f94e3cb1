// The commands. Each gives its exit status, or throws a Refusal for a command line that it cannot take.
#pragma once

#include <string>
#include <string_view>

#include "tools/archec/options.h"

namespace arche {

// Reads the arguments and runs the command that they name. Nothing is thrown from here.
int runCommandLine(int argc, const char* const* argv, std::string_view version);

int simulate(SimOptions options);
int check(const std::string& file, bool explains);
int formatFiles(const FormatOptions& options);
int writePlayground(const PlaygroundOptions& options);
int serve(SimOptions options);
int generateMujocoBridge(const GenOptions& options);

}  // namespace arche
