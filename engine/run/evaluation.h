// Works out an expression of a test plan or an invariant on a run, with the interpreter that runs the model's bodies.
// What the expression reads is copied into its frame first, and its host has no effects, so judging a run cannot change
// it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/program/values.h"
#include "engine/run/trace.h"
#include "engine/vm/host.h"

namespace arche {

class Run;

// Whatever works out an expression throws a Refusal for a run-time error, such as a division by zero.
Literal evaluateToLiteral(const PlanExpression& expression, Run& run);

// Follows one condition through a run. Its frame keeps what it last read, so it is worked out again only when one of
// those values has changed.
class Monitor {
 public:
  // The condition must outlive it.
  explicit Monitor(const PlanExpression& condition) : condition_(&condition) {}

  // Since the last call, only these parts have been touched.
  bool holds(Run& run, const Touched& touched);
  [[nodiscard]] const PlanExpression& condition() const { return *condition_; }
  [[nodiscard]] std::size_t bytes() const { return sizeof(Monitor) + stack_.size() * sizeof(Slot); }

 private:
  void refresh(Run& run, Index part);

  const PlanExpression* condition_;
  vm::Stack stack_;
  bool isStale_ = true;
  bool isTrue_ = false;
};

struct ValueRead {
  const Observed* observed = nullptr;
  std::string json;
  std::string text;        // for people: like the JSON, but durations have units
  bool isInvolved = true;  // false when the condition would be what it is without this part

  [[nodiscard]] const std::string& name() const { return observed->name; }
};
using ValuesRead = std::vector<ValueRead>;

// What the expression reads, as it is now, for a report. Each name comes once.
ValuesRead valuesRead(const PlanExpression& expression, Run& run);
// The same for a condition that has gone wrong. Of an array of parts, it picks out those that are involved.
ValuesRead evidenceAgainst(const PlanExpression& condition, Run& run);
// `text: a = 1, b = 2`
std::string withValues(std::string text, const ValuesRead& values);

}  // namespace arche
