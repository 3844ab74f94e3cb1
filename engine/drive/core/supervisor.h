// What the driver needs of something that watches a run and acts on what it sees, as a test case's judge does.
#pragma once

#include <optional>

#include "engine/run/run.h"

namespace arche {

class Supervisor {
 public:
  Supervisor() = default;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  virtual ~Supervisor() = default;

  // When it next has something to do, or kNever. The run stops there.
  [[nodiscard]] virtual Time nextTime() const = 0;
  // While a condition is being watched, the run also stops at every step of the solver.
  [[nodiscard]] virtual bool hasOpenWindow() const = 0;
  // Called at each stop, and again after each input there, with the instant finished.
  virtual void look(Run& run, const Touched& touched) = 0;
  // Does what is due at the run's present time, as far as its next input.
  virtual std::optional<Input> nextInput(Run& run) = 0;
};

}  // namespace arche
