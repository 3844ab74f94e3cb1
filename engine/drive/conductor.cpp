#include "engine/drive/conductor.h"

#include <algorithm>

#include "engine/base/text.h"

namespace arche {

Conductor::Conductor(const Program& program, Scenario scenario)
    : scenario_(std::move(scenario)),
      judge_(scenario_.testCase == nullptr ? std::nullopt : std::optional(Judge(*scenario_.testCase, scenario_.seed))),
      lockstep_(startPlant(program)),
      run_(program, scenario_.seed, standIns()) {
  if (!judge_) return;
  for (const Check& check : scenario_.testCase->checks) {
    if (check.onlyPart != kNone) run_.observe(check.onlyPart);
  }
}

std::optional<Lockstep> Conductor::startPlant(const Program& program) {
  if (scenario_.plant == nullptr) return std::nullopt;
  try {
    return Lockstep(program, *scenario_.plant, scenario_.seed, scenario_.keyframe);
  } catch (const PlantFailure& failure) {
    failPlant("at the start", failure);
    return std::nullopt;
  }
}

bool Conductor::runTo(Time time, TraceSink* sink, const GoesOn& goesOn) {
  if (!plantFailure_.empty()) return false;
  sink_ = sink;
  for (;;) {
    const Time next = std::min(time, nextStop());
    if (!visit(next, goesOn)) return false;
    if (next == time) return true;
  }
}

void Conductor::finishPlant() {
  if (!lockstep_ || !plantFailure_.empty()) return;
  try {
    scenario_.plant->finish();
  } catch (const PlantFailure& failure) {
    failPlant("by the end of the run", failure);
  }
}

Time Conductor::nextInputTime() const {
  return std::min({nextInput_ < scenario_.inputs.size() ? scenario_.inputs[nextInput_].time : kNever,
                   lockstep_ ? lockstep_->nextTime() : kNever, judge_ ? judge_->nextTime() : kNever});
}

Time Conductor::nextStop() const {
  const bool watchesEveryInstant = judge_ && !lockstep_ && judge_->hasOpenWindow();
  if (!watchesEveryInstant) return nextInputTime();
  return std::min({nextInputTime(), run_.nextEventTime(), run_.nextSolverTime()});
}

bool Conductor::visit(Time time, const GoesOn& goesOn) {
  const bool isPeriod = lockstep_ && lockstep_->nextTime() == time;
  if (isPeriod && !exchangeWithPlant(time, goesOn)) return false;
  const auto finishInstant = [&] {
    if (!advance(time, goesOn)) return false;
    if (judge_ && (isPeriod || !lockstep_)) judge_->look(run_);
    return true;
  };
  if (!finishInstant()) return false;
  while (nextInput_ < scenario_.inputs.size() && scenario_.inputs[nextInput_].time == time) {
    apply(scenario_.inputs[nextInput_++]);
    if (!finishInstant()) return false;
  }
  while (const std::optional<Input> input = judge_ ? judge_->nextInput(run_) : std::nullopt) {
    apply(*input);
    if (!finishInstant()) return false;
  }
  return true;
}

bool Conductor::exchangeWithPlant(Time time, const GoesOn& goesOn) {
  if (time > 0) {
    if (!advance(time - 1, goesOn)) return false;
    try {
      lockstep_->stepPlant(run_);
    } catch (const PlantFailure& failure) {
      failPlant(concat("in the step to ", timeText(time)), failure);
      return false;
    }
  }
  if (!advance(time, goesOn)) return false;
  for (const Input& reading : lockstep_->takeReadings()) apply(reading);
  return true;
}

bool Conductor::advance(Time time, const GoesOn& goesOn) {
  constexpr std::int64_t kSlice = 4'000;
  while (goesOn()) {
    const Progress progress = run_.advance(time, runSink(), kSlice, &goesOn);
    if (progress != Progress::Paused) return progress == Progress::Reached;
  }
  return false;
}

void Conductor::apply(const Input& input) {
  if (scenario_.keepsRecording) recording_.push_back(input);
  run_.apply(input, runSink());
}

void Conductor::failPlant(std::string_view when, const PlantFailure& failure) {
  plantFailure_ = concat(when, ", ", failure.what());
  if (judge_) judge_->noteError(plantFailure_);
}

void Conductor::write(const TraceEvent& event) {
  judge_->hear(event);
  if (sink_ != nullptr) sink_->write(event);
}

std::optional<CaseResult> Conductor::caseResult() const {
  return judge_ ? std::optional(judge_->result()) : std::nullopt;
}

std::vector<Index> Conductor::standIns() const { return lockstep_ ? lockstep_->standIns() : std::vector<Index>(); }

}  // namespace arche
