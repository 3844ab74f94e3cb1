// Takes a run forward together with all that acts on it from outside. At any one time the order is: the model's own
// events, the plant's readings, the inputs, then the case's lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/drive/plans/judge.h"
#include "engine/drive/plant/lockstep.h"

namespace arche {

// What the pointers lead to must outlive the Conductor. Either may be null.
struct Scenario {
  std::uint64_t seed = 1;
  std::string keyframe;       // for the plant: the Program has the model's share of it
  std::vector<Input> inputs;  // in order of time
  Plant* plant = nullptr;
  const TestCase* testCase = nullptr;
  bool keepsRecording = false;
};

class Conductor : private TraceSink {
 public:
  // Asked between slices of work, a few milliseconds apart at most. False stops the run.
  using GoesOn = arche::GoesOn;

  // Starts the plant, if there is one. Should that fail, `runTo` does nothing.
  Conductor(const Program& program, Scenario scenario);

  // Does everything up to and including `time`. False when the run ended, the plant failed or `goesOn` said no.
  bool runTo(Time time, TraceSink* sink, const GoesOn& goesOn);
  // Stops the plant after the last `runTo`. It may still turn out to have failed.
  void finishPlant();

  Run& run() { return run_; }
  // When something next comes from outside, or kNever.
  [[nodiscard]] Time nextInputTime() const;
  // Empty while the plant is well.
  [[nodiscard]] const std::string& plantFailure() const { return plantFailure_; }
  [[nodiscard]] std::optional<CaseResult> caseResult() const;
  // With the seed, these two make the same run again, without the plant or the case.
  [[nodiscard]] std::vector<Index> standIns() const;
  [[nodiscard]] const std::vector<Input>& recording() const { return recording_; }

 private:
  std::optional<Lockstep> startPlant(const Program& program);
  [[nodiscard]] Time nextStop() const;
  bool visit(Time time, const GoesOn& goesOn);
  bool exchangeWithPlant(Time time, const GoesOn& goesOn);
  bool advance(Time time, const GoesOn& goesOn);
  void apply(const Input& input);
  void failPlant(std::string_view when, const PlantFailure& failure);

  // A case's verdict needs the run's errors and notes, so its trace passes through here.
  void write(const TraceEvent& event) override;
  void afterStepOf(Index part) override { judge_->lookAt(part, run_); }
  [[nodiscard]] bool wantsEverything() const override { return sink_ != nullptr && sink_->wantsEverything(); }
  TraceSink* runSink() { return judge_ ? this : sink_; }

  Scenario scenario_;
  std::optional<Judge> judge_;
  std::string plantFailure_;
  std::optional<Lockstep> lockstep_;
  Run run_;
  std::size_t nextInput_ = 0;
  std::vector<Input> recording_;
  TraceSink* sink_ = nullptr;
};

}  // namespace arche
