// A place in a run's history: a Driver that is fed only from a list, so that any copy of it can go on alone. It pauses
// only between instants, where a view may read the run, and it numbers the trace's events.
#pragma once

#include <cstdint>
#include <span>

#include "engine/drive/core/driver.h"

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
class Cursor : public Driver {
 public:
  using Driver::Driver;

  // Goes towards `until`, and stops early at the end of the instant in which `work` runs out. The sink may be null.
  void advance(std::span<const Input> inputs, Time until, NumberedSink* sink, std::int64_t work = Run::kUnlimitedWork);
  // The same, but it may stop inside an instant, which can be very long. The cursor is then only for reading events.
  Progress advancePartly(std::span<const Input> inputs, Time until, NumberedSink* sink, std::int64_t work);
  // The time of the next event or input, or kNever.
  [[nodiscard]] Time nextTime(std::span<const Input> inputs) const;
  [[nodiscard]] bool isShortOf(Time time) const { return run.now() < time && !run.hasEnded(); }
  [[nodiscard]] EventNumber events() const { return run.eventsTraced(); }
};

}  // namespace arche
