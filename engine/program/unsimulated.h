// What is not simulated, in words and as JSON. Things are rows of the Program's `unsimulated`.
#pragma once

#include <span>
#include <string>

#include "engine/program/program.h"

namespace arche {

// `file:line:column: not simulated: …`, with no line end.
std::string unsimulatedLine(const Program& program, Index thing);
// An array of objects with `at` and `text`.
void appendUnsimulatedJson(std::string& out, const Program& program, std::span<const Index> things);

}  // namespace arche
