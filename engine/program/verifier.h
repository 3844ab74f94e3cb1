// Proves that a Program is safe to run. The engine trusts every index in the tables and every operand in the code,
// which is what makes it fast, so a Program that comes from outside the compiler passes through here first.
//
// One that passes cannot make the engine read or write out of bounds, or loop outside the budgets of base/limits.h.
// It may still compute nonsense. What depends on a slot's value is proved from the code that guards it (an index, a
// message's size) or is checked where it is used (a string's number, an enum's position, a request from TypeScript).
// The JavaScript that TypeScript bodies became is text, and is not looked at. QuickJS confines it, but sets no budget
// on loading it.
#pragma once

#include <optional>
#include <string>

#include "engine/program/program.h"

namespace arche {

// The first rule that the Program breaks, in words for whoever works on the compiler; nothing when it is sound.
std::optional<std::string> verify(const Program& program);

}  // namespace arche
