// What the driver needs of the FMUs in a run. Each steps from one of its communication points to the next with its
// inputs held, while the model goes the same way with the FMU's outputs held.
#pragma once

#include <vector>

#include "engine/run/run.h"

namespace arche {

// One serves one run. Whatever goes wrong with an FMU comes back in its FmuInput, so a recording has that too.
class Cosimulation {
 public:
  Cosimulation() = default;
  Cosimulation(const Cosimulation&) = delete;
  Cosimulation& operator=(const Cosimulation&) = delete;
  virtual ~Cosimulation() = default;

  // The next communication point whose outputs have not been taken. The first is at 0.
  [[nodiscard]] virtual Time nextTime() const = 0;
  // What the FMUs give there. The run stands at that time, before its own events.
  virtual std::span<const Input> finishSteps(const Run& run) = 0;
  // The run has finished its present instant. Each FMU that has a communication point there takes its inputs, and goes
  // on.
  virtual void beginSteps(Run& run) = 0;
  // Comes after the last step of a run that went well, for a fault that shows only as an FMU stops.
  virtual std::span<const Input> stop(const Run& run) = 0;
};

}  // namespace arche
