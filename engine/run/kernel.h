// The parts of the simulator, wired to one run's state for the length of one call. Each part knows only those above it
// in the list of members, and keeps nothing of its own from one event to the next. kernel.cpp has the event loop.
#pragma once

#include <span>

#include "engine/program/input.h"
#include "engine/run/continuous.h"
#include "engine/run/platform/faults.h"

namespace arche {

// Any of its functions throws RunEnded when an error ends the run.
class Kernel {
 public:
  // The sink may be null.
  Kernel(const Executable& executable, RunState& state, TraceSink* sink);

  // Schedules what a model does by itself: its faults, its machines, its `main`s and its threads.
  void start();
  // Runs everything up to and including `until`, unless the run's work reaches `workLimit` first.
  Progress advance(Time until, std::int64_t workLimit);
  // From the nanosecond before `time`, which is finished, to the start of its instant. False when it must pause first.
  bool approach(Time time, std::int64_t workLimit);
  void apply(const Input& input);

 private:
  void runInstant(std::int64_t workLimit);
  void openInstant();
  std::int64_t announceStep();
  void touch(Index part);
  bool concludeInstant();
  void handle(Index event);
  void countEvent(const PartState& part);
  void handleArrival(PartState& part, Index event, const event::Arrival& arrival);
  void handleDivertedArrival(PartState& part, Index event);
  void handleRelease(PartState& part, Index event, event::ThreadRelease release);
  void handleOther(PartState& part, Index event);
  void endStretches();
  void putFaultsFirst();
  void handleRare(PartState& part, Index event);
  void choose();
  void take(const Input& input);
  void takeOutputs(const FmuInput& fmu);
  std::vector<Slot> slotsOf(Index part, const Literal& literal);

  const Executable& executable_;
  const Program& program_;
  RunState& state_;
  TraceSink* watcher_;  // of instants, or null
  bool isFollowed_;     // by that, or by a StepSink

  Tracer tracer_;
  Storage storage_;
  Scheduler scheduler_;
  Processors processors_;
  Buses buses_;
  Transport transport_;
  Deferrals deferrals_;
  Waits waits_;
  Bodies bodies_;
  Rehearsal rehearsal_;
  Machines machines_;
  Jobs jobs_;
  Threads threads_;
  Faults faults_;
  Continuous continuous_;
};

}  // namespace arche
