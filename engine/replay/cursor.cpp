#include "engine/replay/cursor.h"

#include <algorithm>

namespace arche {
namespace {

// A plant's readings of one time all come in before any of them is handled.
bool comeTogether(const Input& a, const Input& b) {
  return a.is<ReadingInput>() && b.is<ReadingInput>() && a.time == b.time;
}

}  // namespace

void Cursor::advance(std::span<const Input> inputs, Time until, NumberedSink* sink, std::int64_t work) {
  if (sink != nullptr) {
    sink->next = events();
    sink->run = &run;
  }
  const std::int64_t limit = effort() + work;
  do {
    const Time stop = std::min(until, nextInputTime(inputs));
    if (run.advance(stop, sink, limit - effort()) == Progress::Paused) run.advance(run.now(), sink);
    while (nextInput < inputs.size() && inputs[nextInput].time == run.now() && !run.hasEnded()) {
      const Input& input = inputs[nextInput++];
      run.apply(input, sink);
      if (nextInput == inputs.size() || !comeTogether(input, inputs[nextInput])) run.advance(run.now(), sink);
    }
    // No plant takes them now, and they would fill the snapshots.
    run.takePlantCommands();
  } while (isShortOf(until) && effort() < limit);
}

void Cursor::advancePartly(std::span<const Input> inputs, Time until, NumberedSink& sink, std::int64_t work) {
  sink.next = events();
  sink.run = &run;
  const Time stop = std::min(until, nextInputTime(inputs));
  if (run.advance(stop, &sink, work) != Progress::Paused) advance(inputs, run.now(), &sink);
}

Time Cursor::nextTime(std::span<const Input> inputs) const {
  return std::min(run.nextEventTime(), nextInputTime(inputs));
}

}  // namespace arche
