// The one driver: it takes a run forward together with all that acts on it from outside. At any one time the order is
//
//   1. the outputs of FMUs, and then the model's own events,
//   2. a plant's readings, which all come in before any is handled,
//   3. the listed inputs, one at a time,
//   4. the supervisor's inputs, one at a time,
//
// and the model finishes the instant again after each. Only then do FMUs take their inputs. The command line, batches,
// Webots and the page all go through this loop, which is why a recording of one replays exactly in another.
//
// A Driver holds only the run, its place among the inputs and the built-in MuJoCo's state, so a copy is a snapshot.
// What cannot be copied is handed to each call. Nothing in this folder uses the compiler, which the page does not
// carry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/drive/core/cosimulation.h"
#include "engine/drive/core/lockstep.h"
#include "engine/drive/core/mujoco_plant.h"
#include "engine/drive/core/run_spec.h"
#include "engine/drive/core/supervisor.h"

namespace arche {

// Where a run's inputs come from. Any pointer may be null.
struct InputSources {
  std::span<const Input> listed;  // in order of time; those already taken must stay as they are
  Lockstep* plant = nullptr;
  Supervisor* supervisor = nullptr;
  std::vector<Input>* recording = nullptr;  // gets every input that is taken, from whichever source
  Cosimulation* fmus = nullptr;
};

// When to pause short of the time that was asked for.
// Asked now and then during work that may be long. False stops it.
using GoesOn = std::function<bool()>;

struct Pacing {
  std::int64_t work = Run::kUnlimitedWork;  // in the units of `effort`
  const GoesOn* goesOn = nullptr;           // asked a few milliseconds apart at most, and at every stop
};

class Driver {
 public:
  // The Program must outlive the Driver and its copies.
  Driver(const std::shared_ptr<const Executable>& executable, const RunSpec& spec);
  // For a Program that is run only once.
  Driver(const Program& program, const RunSpec& spec) : Driver(std::make_shared<const Executable>(program), spec) {}

  // Does everything up to and including `until`. It may pause anywhere, even inside an instant, and the next call goes
  // on from there. The sink may be null. A PlantFailure passes through.
  Progress drive(const InputSources& sources, Time until, TraceSink* sink, const Pacing& pacing = {});

  // When something next comes from outside, or kNever.
  [[nodiscard]] Time nextInputTime(const InputSources& sources) const;
  // How many of the listed inputs are behind it.
  [[nodiscard]] std::size_t inputsTaken() const { return inputsTaken_; }
  // Grows with everything that replaying costs: about one for each event and each listed input.
  [[nodiscard]] std::int64_t effort() const {
    return run.workDone() + static_cast<std::int64_t>(inputsTaken_) + (mujoco_ ? mujoco_->workDone() : 0);
  }
  // About what a copy takes.
  [[nodiscard]] std::size_t bytes() const { return run.bytes() + (mujoco_ ? mujoco_->bytes() : 0); }
  [[nodiscard]] const std::optional<MujocoPlant>& mujoco() const { return mujoco_; }

  Run run;

 private:
  // What stays the same through one call of `drive`.
  struct Leg {
    const InputSources& sources;
    TraceSink* sink;
    std::int64_t effortLimit;
    const GoesOn* goesOn;
  };

  [[nodiscard]] Time nextStop(const InputSources& sources) const;
  Progress reach(Time stop, const Leg& leg);
  // `move` is `Run::advance` or `Run::approach`.
  Progress moveRun(Progress (Run::*move)(Time, TraceSink*, std::int64_t), Time time, const Leg& leg);
  Progress takeFmuOutputs(Time stop, const Leg& leg);
  bool takeInputs(const Leg& leg, bool isOwnStop);
  bool takeListed(const Leg& leg);
  void apply(const Input& input, const Leg& leg);

  std::optional<MujocoPlant> mujoco_;
  std::size_t inputsTaken_ = 0;
  Time stop_ = kNever;  // the stop that a pause fell short of
};

}  // namespace arche
