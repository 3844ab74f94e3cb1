// A plant's failure is kept as text and not thrown on, so that the trace so far and the case's verdict are still given.
#include "engine/drive/core/harness.h"

#include "engine/base/text.h"

namespace arche {
namespace {

std::optional<Judge> judgeOf(const TestCase* testCase, const RunSpec& spec) {
  if (testCase == nullptr) return std::nullopt;
  return std::optional<Judge>(std::in_place, *testCase, spec.seed,
                              spec.chance ? spec.chance->replaces : Replaces::Nothing);
}

}  // namespace

RunSpec specOf(const TestCase& testCase, std::uint64_t seed, const SavedInputs& given) {
  return {.seed = seed,
          .end = testCase.length,
          .inputs = given.inputs,
          .startChanges = testCase.startChanges,
          .chance = given.chance,
          .mujoco = testCase.mujoco};
}

Harness::Harness(const std::shared_ptr<const Executable>& executable, RunSpec spec, const Participants& participants)
    : spec_(std::move(spec)),
      plant_(participants.plant),
      judge_(judgeOf(participants.testCase, spec_)),
      lockstep_(startPlant(executable->program, participants)),
      driver_(executable, spec_),
      sources_{spec_.inputs, lockstep_ ? &*lockstep_ : nullptr, judge_ ? &*judge_ : nullptr,
               participants.keepsRecording ? &recorded_ : nullptr, participants.fmus} {
  if (!judge_) return;
  for (const Check& check : participants.testCase->checks) {
    const bool lasts = check.from < check.to || check.kind == Expectation::Invariant;
    if (lasts && check.condition.onlyPart != kNone) run().observe(check.condition.onlyPart);
  }
  for (const Reaction& reaction : participants.testCase->reactions) {
    if (reaction.condition.onlyPart != kNone) run().observe(reaction.condition.onlyPart);
  }
}

std::optional<Lockstep> Harness::startPlant(const Program& program, const Participants& participants) {
  if (plant_ == nullptr) return std::nullopt;
  try {
    Lockstep lockstep(program, *plant_, spec_.seed, participants.keyframe);
    spec_.standIns = lockstep.standIns();
    return lockstep;
  } catch (const PlantFailure& failure) {
    failPlant("at the start", failure);
    return std::nullopt;
  }
}

bool Harness::runTo(Time time, TraceSink* sink, const GoesOn& goesOn) {
  return drive(time, sink, {.goesOn = &goesOn}) == Progress::Reached;
}

bool Harness::runSome(std::int64_t work) { return drive(spec_.end, nullptr, {work}) != Progress::Paused; }

TraceSink* Harness::passTraceTo(TraceSink* sink) {
  sink_ = sink;
  lanes = sink == nullptr ? nullptr : sink->lanes;
  steps = sink == nullptr ? nullptr : sink->steps;
  return judge_ ? this : sink;
}

Progress Harness::drive(Time time, TraceSink* sink, const Pacing& pacing) {
  if (!plantFailure_.empty()) return Progress::Ended;
  try {
    return driver_.drive(sources_, time, passTraceTo(sink), pacing);
  } catch (const PlantFailure& failure) {
    failPlant(concat("in the step to ", timeText(sources_.plant->nextTime())), failure);
    return Progress::Ended;
  }
}

void Harness::finish(TraceSink* sink) {
  if (sources_.fmus != nullptr && !run().hasEnded()) {
    for (const Input& last : sources_.fmus->stop(run())) run().apply(last, passTraceTo(sink));
  }
  if (!lockstep_ || !plantFailure_.empty()) return;
  try {
    plant_->finish();
  } catch (const PlantFailure& failure) {
    failPlant("by the end of the run", failure);
  }
}

void Harness::failPlant(std::string_view when, const PlantFailure& failure) {
  plantFailure_ = concat(when, ", ", failure.what());
  if (judge_) judge_->noteError({plantFailure_});
}

void Harness::write(const TraceEvent& event) {
  judge_->hear(event, run());
  if (sink_ != nullptr) sink_->write(event);
}

std::optional<CaseResult> Harness::caseResult() const {
  return judge_ ? std::optional(judge_->result(driver_.run)) : std::nullopt;
}

RunSpec Harness::recording() const {
  return {.seed = spec_.seed,
          .end = driver_.run.now(),
          .inputs = recorded_,
          .isRecording = true,
          .standIns = spec_.standIns,
          .startChanges = spec_.startChanges,
          .chance = spec_.chance,
          .mujoco = spec_.mujoco};
}

}  // namespace arche
