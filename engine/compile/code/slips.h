// Warnings about code that is legal, but more likely to be a slip that gives a plausible wrong number.
#pragma once

#include "engine/compile/code/emitter.h"

namespace arche {

// `2 / 3` and `10 ^ 3` are slips only where a float is wanted. So the operation is noted in its result's `slip`,
// which arithmetic passes on. This gives the slip of the result of a Binary or a Unary, or null.
const Expr* slipOf(const Unit& unit, const Expr& operation, const Value& left, const Value& right);
// The slip that a name takes from its first value, when it has no declared type.
const Expr* slipKeptByName(const Value& first);
const Expr* slipKeptByName(const Unit& unit, const VariableDecl* variable);
// For a value that stands where a float is wanted.
void warnOfSlip(Unit& unit, const Value& value);

// For a bare name that means the message's field. Its span may be its whole line.
void warnIfFieldHidesVariable(Unit& unit, const ComponentInfo& component, const Name& field);

}  // namespace arche
