// The kernel's way out to the trace. Every record is counted, whether or not a sink wants it, so that a record has the
// same number in every replay.
#pragma once

#include <string_view>

#include "engine/run/state.h"
#include "engine/run/trace.h"

namespace arche {

// Thrown to leave whatever is under way when an error ends the run.
struct RunEnded {};

class Tracer {
 public:
  // The sink may be null.
  Tracer(const Program& program, RunState& state, TraceSink* sink)
      : program_(program),
        state_(state),
        sink_(sink),
        steps_(sink == nullptr ? nullptr : sink->steps),
        wantsEverything_(sink != nullptr && sink->wantsEverything()) {}

  [[nodiscard]] bool wantsEverything() const { return wantsEverything_; }
  // Null, unless someone is looking for causes.
  [[nodiscard]] StepSink* steps() const { return steps_; }

  // Counts a record. `makeRecord` is called only if the sink wants it.
  template <typename MakeRecord>
  [[gnu::always_inline]] void write(Index part, MakeRecord makeRecord) {
    if (count()) [[unlikely]]
      writeCounted(part, makeRecord());
  }
  // The same in two halves: `count` gives whether the sink wants the record.
  bool count() {
    ++state_.counts.eventsTraced;
    return wantsEverything_;
  }
  template <typename Record>
  void writeCounted(Index part, const Record& record) {
    sink_->write({state_.now, part, record});
  }

  void endStep(const PartState& part) {
    if (part.isObserved && sink_ != nullptr) [[unlikely]]
      sink_->afterStepOf(part.index);
  }

  void laneChanged(Index lane) {
    if (sink_ != nullptr && sink_->lanes != nullptr) [[unlikely]]
      sink_->lanes->laneChanged(lane);
  }
  void laneMarked(Index lane, LaneMark mark) {
    if (sink_ != nullptr && sink_->lanes != nullptr) [[unlikely]]
      sink_->lanes->laneMarked(lane, mark);
  }

  void missDeadline(Index part, const trace::Miss& miss) { writeProblem({state_.now, part, miss}); }
  void note(Index part, Index place, std::string_view text);
  // Each thing is noted once in a run.
  void noteUnsimulated(Index part, Index thing);
  void error(Index part, Index place, std::string_view text);
  [[noreturn]] void endRun(Index part, Index place, std::string_view text);
  // For a limit, which has no place of its own: the error stands at the part's component.
  [[noreturn]] void endRun(Index part, std::string_view text);

 private:
  void writeProblem(const TraceEvent& event);

  const Program& program_;
  RunState& state_;
  TraceSink* sink_;
  StepSink* steps_;
  bool wantsEverything_;
};

}  // namespace arche
