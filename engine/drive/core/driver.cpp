// The run goes from stop to stop. A stop is a time at which something outside may act, and between two of them the
// kernel runs undisturbed, at its full speed.
#include "engine/drive/core/driver.h"

#include <algorithm>

namespace arche {

Driver::Driver(const std::shared_ptr<const Executable>& executable, const RunSpec& spec)
    : run(executable, spec.seed, standInsOf(executable->program, spec),
          spec.startChanges.empty() ? std::vector<Slot>() : startingData(executable->program, spec.startChanges),
          spec.chance) {
  if (spec.mujoco) mujoco_.emplace(spec.mujoco, run);
}

Progress Driver::drive(const InputSources& sources, Time until, TraceSink* sink, const Pacing& pacing) {
  const Leg leg{sources, sink, effort() + pacing.work, pacing.goesOn};
  until = std::max(until, run.now());
  for (;;) {
    // The stop is remembered across a pause, since it cannot be worked out again from the middle of an instant.
    if (stop_ == kNever) stop_ = nextStop(sources);
    const Time stop = std::min(until, stop_);
    const Progress progress = reach(stop, leg);
    // The supervisor has seen something to act on.
    if (progress == Progress::Halted) {
      stop_ = run.now();
      continue;
    }
    if (progress != Progress::Reached) return progress;

    // An input opens the instant again, so the next stop is this same time.
    if (takeInputs(leg, stop == stop_)) {
      stop_ = run.now();
      continue;
    }
    stop_ = kNever;
    if (sources.fmus != nullptr) sources.fmus->beginSteps(run);

    // In a replay no plant takes the stand-ins' commands, and they would fill the snapshots.
    if (sources.plant == nullptr && !mujoco_) run.takePlantCommands();
    if (stop == until) return Progress::Reached;
    if (effort() >= leg.effortLimit) return Progress::Paused;
  }
}

Time Driver::nextInputTime(const InputSources& sources) const {
  return std::min({inputsTaken_ < sources.listed.size() ? sources.listed[inputsTaken_].time : kNever,
                   sources.plant != nullptr ? sources.plant->nextTime() : kNever,
                   mujoco_ ? mujoco_->nextTime() : kNever, sources.fmus != nullptr ? sources.fmus->nextTime() : kNever,
                   sources.supervisor != nullptr ? sources.supervisor->nextTime() : kNever});
}

Time Driver::nextStop(const InputSources& sources) const {
  // Beside a plant, a supervisor looks only at the plant's periods, where the model and the world agree on the time.
  // Otherwise it hears of each instant from the kernel, and needs stops only for what moves between them.
  const bool followsSolver = sources.plant == nullptr && !mujoco_ && sources.supervisor != nullptr &&
                             sources.supervisor->hasOpenWindow() && run.program().network.exists;
  if (!followsSolver) return nextInputTime(sources);
  return std::min({nextInputTime(sources), run.nextEventTime(), run.nextSolverTime()});
}

// Finishes the model's own events up to `stop`.
Progress Driver::reach(Time stop, const Leg& leg) {
  // A plant's step takes the commands that arrive before its end. Those that arrive just then belong to the next.
  Lockstep* plant = leg.sources.plant;
  if (plant != nullptr && plant->nextTime() == stop && !plant->hasReadings()) {
    if (const Progress progress = moveRun(&Run::advance, stop - 1, leg); progress != Progress::Reached) return progress;
    plant->stepPlant(run);
  }
  if (const Progress progress = takeFmuOutputs(stop, leg); progress != Progress::Reached) return progress;
  return moveRun(&Run::advance, stop, leg);
}

// They come first, so that a controller which runs at `stop` reads the values of that time and not of a step before.
Progress Driver::takeFmuOutputs(Time stop, const Leg& leg) {
  Cosimulation* fmus = leg.sources.fmus;
  const std::span<const Input> listed = leg.sources.listed;
  const auto isRecorded = [&] {
    return inputsTaken_ < listed.size() && listed[inputsTaken_].time == stop && listed[inputsTaken_].is<FmuInput>();
  };
  const bool isLive = fmus != nullptr && fmus->nextTime() == stop;
  if (!isLive && !isRecorded()) return Progress::Reached;
  if (const Progress progress = moveRun(&Run::approach, stop, leg); progress != Progress::Reached) return progress;
  while (isRecorded()) apply(listed[inputsTaken_++], leg);
  if (!isLive) return Progress::Reached;
  for (const Input& outputs : fmus->finishSteps(run)) apply(outputs, leg);
  return Progress::Reached;
}

Progress Driver::moveRun(Progress (Run::*move)(Time, TraceSink*, std::int64_t), Time time, const Leg& leg) {
  if (leg.goesOn == nullptr) return (run.*move)(time, leg.sink, leg.effortLimit - effort());
  // Someone wants to be asked often, to show progress or to answer Ctrl-C, so the work is cut into slices.
  constexpr std::int64_t kSlice = 4'000;
  while ((*leg.goesOn)()) {
    const Progress progress = (run.*move)(time, leg.sink, std::min(kSlice, leg.effortLimit - effort()));
    if (progress != Progress::Paused || effort() >= leg.effortLimit) return progress;
  }
  return Progress::Paused;
}

// Takes what comes next at the present time, whose instant is finished. False when nothing more is due.
// The supervisor does not look where only the caller has stopped, or its verdict would depend on the caller.
bool Driver::takeInputs(const Leg& leg, bool isOwnStop) {
  Lockstep* plant = leg.sources.plant;
  Supervisor* supervisor = leg.sources.supervisor;
  if (plant != nullptr && plant->nextTime() == run.now()) {
    for (const Input& reading : plant->takeReadings()) apply(reading, leg);
    return true;
  }
  if (mujoco_ && mujoco_->nextTime() == run.now()) {
    // A replay has MuJoCo too, so these are not recorded.
    for (const Input& reading : mujoco_->exchange(run, leg.sink)) run.apply(reading, leg.sink);
    return true;
  }
  // With no plant, the kernel has already told it of every part that was touched.
  const bool isBetweenPeriods =
      (plant != nullptr && !plant->isPeriod(run.now())) || (mujoco_ && !mujoco_->isPeriod(run.now()));
  if (supervisor != nullptr && isOwnStop && !isBetweenPeriods)
    supervisor->look(run, {.isAll = plant != nullptr || mujoco_});
  if (takeListed(leg)) return true;
  const std::optional<Input> input = supervisor != nullptr ? supervisor->nextInput(run) : std::nullopt;
  if (input) apply(*input, leg);
  return input.has_value();
}

bool Driver::takeListed(const Leg& leg) {
  const std::span<const Input> listed = leg.sources.listed;
  const auto isDue = [&] {
    return inputsTaken_ < listed.size() && listed[inputsTaken_].time == run.now() && !run.hasEnded();
  };
  if (!isDue()) return false;
  // Recorded readings come in together, as they did from the plant.
  const bool areReadings = listed[inputsTaken_].is<ReadingInput>();
  do {
    apply(listed[inputsTaken_++], leg);
  } while (areReadings && isDue() && listed[inputsTaken_].is<ReadingInput>());
  return true;
}

void Driver::apply(const Input& input, const Leg& leg) {
  if (leg.sources.recording != nullptr) leg.sources.recording->push_back(input);
  run.apply(input, leg.sink);
  if (!input.is<BodyInput>()) return;
  if (mujoco_) return mujoco_->push(input, run, leg.sink);
  run.report(Run::Trouble::Error, run.program().componentOf(0).place, "only under --mujoco can a body be pushed",
             leg.sink);
}

}  // namespace arche
