// Works out a test plan's expression on a run, with the interpreter that runs the model's bodies. What the expression
// reads is copied into its frame first, and its host has no effects, so judging a run cannot change it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/program/test_case.h"
#include "engine/run/run.h"

namespace arche {

// These throw a Refusal for a run-time error, such as a division by zero. `stack` is only room to work in, which a
// caller keeps so that a condition tested at every step allocates nothing. The result lies in it.
std::span<const Slot> evaluate(const PlanExpression& expression, Run& run, vm::Stack& stack);
Literal evaluateToLiteral(const PlanExpression& expression, Run& run, vm::Stack& stack);

struct ValueRead {
  std::string name;
  std::string json;
  std::string text;  // for people: like the JSON, but durations have units
};
using ValuesRead = std::vector<ValueRead>;

// What the expression reads, as it is now, for a report. Each name comes once.
ValuesRead valuesRead(const PlanExpression& expression, Run& run);

}  // namespace arche
