// What the solver has done in a run so far, for someone who wants to know why the run is slow.
#pragma once

#include <optional>
#include <string>

#include "engine/base/json_writer.h"
#include "engine/run/network/solver.h"

namespace arche {

struct SolverStatistics {
  std::int64_t steps = 0;
  std::int64_t implicitSteps = 0;
  std::int64_t rejections = 0;
  std::int64_t factorings = 0;
  std::int64_t crossings = 0;  // of conditions in equations
  std::int64_t changes = 0;    // from bodies, commands and pushes
  // These are empty when there is none.
  std::string limitingValue;     // whose error has set the length of the most steps
  std::string busiestCondition;  // the part and the place of the one that has crossed most

  [[nodiscard]] std::string text() const;
  void write(JsonWriter& json) const;
};

// Nothing for a run in which no value moves between events.
std::optional<SolverStatistics> statisticsOf(const Program& program, const Solver& solver);

}  // namespace arche
