// An expression of a test plan, compiled to the same bytecode as a body. What it reads of a run is copied into its
// frame first, so working it out cannot change the run.
#pragma once

#include <string>
#include <vector>

#include "engine/program/test_case.h"
#include "engine/run/run.h"

namespace arche {

struct ValueRead {
  std::string name;
  std::string json;
  std::string text;  // for people: like the JSON, but durations have units
};
using ValuesRead = std::vector<ValueRead>;

// Leaves the result at the start of `frame`. Throws a Refusal for a run-time error, such as a division by zero.
void evaluate(const PlanExpression& expression, Run& run, std::vector<Slot>& frame);
Literal evaluateToLiteral(const PlanExpression& expression, Run& run);
ValuesRead valuesRead(const PlanExpression& expression, Run& run);

}  // namespace arche
