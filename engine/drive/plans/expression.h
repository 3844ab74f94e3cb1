// An expression of a test plan, compiled to the same bytecode as a body. What it reads of a run is copied into its
// frame first, so working it out cannot change the run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/run/run.h"

namespace arche {

struct Observed {
  enum class Kind : std::uint8_t {
    Value,      // of the probe
    InStates,   // whether the probe's part is in all of `states`
    StateName,  // the name of its leaf: `states` has a string for each state
    Count,      // the sum of `counts`
  };

  Kind kind = Kind::Value;
  std::string name;
  Probe probe;
  std::vector<Index> states;
  std::vector<Probe> counts;
  Index type = kNone;
  Index inFrame = 0;
};

struct PlanExpression {
  Index function = kNone;  // its result starts the frame
  Index type = kNone;
  std::vector<Observed> reads;
};

struct ValueRead {
  std::string name;
  std::string json;
  std::string text;  // for people: like the JSON, but durations have units
};
using ValuesRead = std::vector<ValueRead>;

// The one part whose changing values the expression reads; kNone when it reads several, or none.
Index onlyPartRead(const PlanExpression& expression);

// Whether `evaluate` can run this instruction.
bool isPure(Op op);
// Leaves the result at the start of `frame`. Throws a Refusal for a run-time error, such as a division by zero.
void evaluate(const PlanExpression& expression, Run& run, std::vector<Slot>& frame);
Literal evaluateToLiteral(const PlanExpression& expression, Run& run);
ValuesRead valuesRead(const PlanExpression& expression, Run& run);

}  // namespace arche
