// The Driver may pause inside an instant. A view must not see a run in that state, so `advance` then finishes the
// instant, whatever that costs.
#include "engine/replay/cursor.h"

#include <algorithm>

namespace arche {

void Cursor::advance(std::span<const Input> inputs, Time until, NumberedSink* sink, std::int64_t work) {
  if (advancePartly(inputs, until, sink, work) == Progress::Paused) drive({inputs}, run.now(), sink);
}

Progress Cursor::advancePartly(std::span<const Input> inputs, Time until, NumberedSink* sink, std::int64_t work) {
  if (sink != nullptr) {
    sink->next = events();
    sink->run = &run;
  }
  return drive({inputs}, until, sink, {work});
}

Time Cursor::nextTime(std::span<const Input> inputs) const {
  return std::min(run.nextEventTime(), nextInputTime({inputs}));
}

}  // namespace arche
