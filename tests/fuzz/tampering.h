// Damage to a Program that gets past its checksum, and all that a page would then do with it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/program/program.h"

namespace arche::test {

// A stored Program with whatever follows its last comma replaced by the right checksum.
std::string restamped(std::string_view stored);

// A cell is a number, a flag, or the length of a list or a text. Cells are numbered in the order of the fields.
std::size_t countCells(Program& program);

// Edits are words such as `17=0`, which sets cell 17, or `17+-1`, which adds to it. A list that grows repeats its last
// item. Unlike changed bytes, each changes one thing, so many get through the verifier. False when they cannot be read.
bool applyEdits(Program& program, std::string_view edits);

// Does what loading does after reading: verifies the Program, and makes the tables that are not stored.
bool loads(Program& program);

// Describes it, sends a message to each port, runs it briefly and reads its values.
void exercise(const Program& program);

}  // namespace arche::test
