// One run from its start, with a live plant, a test case, both or neither. The order of things is the Driver's. This
// owns what a Driver cannot copy: it starts and stops the plant, lets the judge hear the trace, and keeps a recording.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/drive/core/driver.h"
#include "engine/drive/core/judge.h"
#include "engine/program/saved_inputs.h"

namespace arche {

// What takes part in a run beside its listed inputs. Any pointer may be null, and must outlive the Harness.
struct Participants {
  Plant* plant = nullptr;
  std::string keyframe;  // where the plant starts; the model's share of it is in the Program
  const TestCase* testCase = nullptr;
  bool keepsRecording = false;
  Cosimulation* fmus = nullptr;
};

// The run of a case under one seed, with these inputs on top of its own lines.
RunSpec specOf(const TestCase& testCase, std::uint64_t seed, const SavedInputs& given);

class Harness : private TraceSink {
 public:
  // Starts the plant, if there is one. Should that fail, `runTo` does nothing.
  Harness(const std::shared_ptr<const Executable>& executable, RunSpec spec, const Participants& participants = {});
  // For a Program that is run only once.
  Harness(const Program& program, RunSpec spec, const Participants& participants = {})
      : Harness(std::make_shared<const Executable>(program), std::move(spec), participants) {}

  // Does everything up to and including `time`. False when the run ended, the plant failed or `goesOn` said no.
  bool runTo(Time time, TraceSink* sink, const GoesOn& goesOn);
  bool runToEnd(TraceSink* sink, const GoesOn& goesOn) { return runTo(spec_.end, sink, goesOn); }
  // Does about this much work towards the end, and says whether nothing is left.
  bool runSome(std::int64_t work);
  // Stops the plant and the FMUs after the last `runTo`. They may still turn out to have failed.
  void finish(TraceSink* sink = nullptr);

  Run& run() { return driver_.run; }
  [[nodiscard]] const RunSpec& spec() const { return spec_; }
  // When something next comes from outside, or kNever.
  [[nodiscard]] Time nextInputTime() const { return driver_.nextInputTime(sources_); }
  // Null when there is none, or it is the built-in MuJoCo.
  [[nodiscard]] const Plant* plant() const { return plant_; }
  // Empty while the plant is well.
  [[nodiscard]] const std::string& plantFailure() const { return plantFailure_; }
  [[nodiscard]] std::optional<CaseResult> caseResult() const;

  // What makes the run so far again, without the plant, the FMUs or the case. It needs `keepsRecording`.
  [[nodiscard]] RunSpec recording() const;

 private:
  std::optional<Lockstep> startPlant(const Program& program, const Participants& participants);
  Progress drive(Time time, TraceSink* sink, const Pacing& pacing);
  // Gives the sink that the run is to write to.
  TraceSink* passTraceTo(TraceSink* sink);
  void failPlant(std::string_view when, const PlantFailure& failure);

  // A case's verdict needs the run's errors and notes, so its trace passes through here.
  void write(const TraceEvent& event) override;
  void afterStepOf(Index part) override { judge_->lookAt(part, run()); }
  // Beside a plant, the judge looks only at its periods.
  [[nodiscard]] bool watchesInstants() const override { return !lockstep_ && !spec_.mujoco && judge_->hasOpenWindow(); }
  bool afterInstant(const Touched& touched) override { return judge_->lookAfter(run(), touched); }
  [[nodiscard]] bool wantsEverything() const override { return sink_ != nullptr && sink_->wantsEverything(); }

  // They are made in this order: the judge hears of a plant that fails to start, and the plant names the stand-ins.
  RunSpec spec_;
  Plant* plant_;
  std::optional<Judge> judge_;
  std::string plantFailure_;
  std::optional<Lockstep> lockstep_;
  Driver driver_;
  std::vector<Input> recorded_;
  InputSources sources_;
  TraceSink* sink_ = nullptr;
};

}  // namespace arche
