#include "engine/replay/cursor.h"

#include <algorithm>

namespace arche {

void Cursor::advance(std::span<const Input> inputs, Time until, NumberedSink& sink, std::int64_t work) {
  sink.next = events;
  const std::int64_t limit = effort() + work;
  do {
    const Time stop = nextInput < inputs.size() ? std::min(until, inputs[nextInput].time) : until;
    if (run.advance(stop, &sink, limit - effort()) == Progress::Paused) run.advance(run.now(), &sink);
    while (nextInput < inputs.size() && inputs[nextInput].time == run.now() && !run.hasEnded()) {
      run.apply(inputs[nextInput++], &sink);
      run.advance(run.now(), &sink);
    }
  } while (isShortOf(until) && effort() < limit);
  events = sink.next;
}

Time Cursor::nextTime(std::span<const Input> inputs) const {
  return std::min(run.nextEventTime(), nextInput < inputs.size() ? inputs[nextInput].time : kNever);
}

}  // namespace arche
