// Prints bytecode for people: `archec dump`. It needs only the Program, so it shows what runs and not what was meant.
#pragma once

#include <string>

#include "engine/program/program.h"

namespace arche {

// Every function that the system's parts can run, component by component. The Program must pass the verifier.
std::string disassemble(const Program& program);

}  // namespace arche
