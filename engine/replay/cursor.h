// A place in a run's history: the Run, and how far through the inputs and the trace it has got.
#pragma once

#include <cstdint>
#include <span>

#include "engine/run/run.h"

namespace arche {

// An event's place in the whole trace, from 0. Replaying gives the same event the same number.
using EventNumber = std::int64_t;

// A sink that is told the number of its next event, and the run that writes it.
class NumberedSink : public TraceSink {
 public:
  EventNumber next = 0;
  const Run* run = nullptr;
};

// Between calls a cursor stands at the end of an instant, with that instant's inputs taken.
struct Cursor {
  // Goes towards `until`, and stops early at the end of the instant in which `work` runs out. The sink may be null.
  void advance(std::span<const Input> inputs, Time until, NumberedSink* sink, std::int64_t work = Run::kUnlimitedWork);
  // Goes towards `until`, as far as the next input at most, and may stop inside an instant, which can be very long.
  // A cursor that has been moved so is only for reading events.
  void advancePartly(std::span<const Input> inputs, Time until, NumberedSink& sink, std::int64_t work);
  // The time of the next event or input, or kNever.
  [[nodiscard]] Time nextTime(std::span<const Input> inputs) const;
  [[nodiscard]] Time nextInputTime(std::span<const Input> inputs) const {
    return nextInput < inputs.size() ? inputs[nextInput].time : kNever;
  }
  [[nodiscard]] bool isShortOf(Time time) const { return run.now() < time && !run.hasEnded(); }
  [[nodiscard]] EventNumber events() const { return run.eventsTraced(); }
  // Grows with everything that replaying costs.
  [[nodiscard]] std::int64_t effort() const { return run.workDone() + static_cast<std::int64_t>(nextInput); }

  Run run;
  std::size_t nextInput = 0;
};

}  // namespace arche
