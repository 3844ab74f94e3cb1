// The built-in MuJoCo as a run's plant. Unlike a plant in another program it is a plain value: MuJoCo's state, and the
// devices' noise and lag. So a Driver holds it, and it goes into snapshots with the run.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/drive/core/mujoco.h"
#include "engine/drive/core/run_spec.h"
#include "engine/run/run.h"
#include "engine/vm/actuator.h"

namespace arche {

// The parts that a plant stands in for, whether it is this one or was recorded.
std::vector<Index> standInsOf(const Program& program, const RunSpec& spec);

class MujocoPlant {
 public:
  // The run must not have begun. A plant that cannot start ends it at 0, with the reason.
  MujocoPlant(std::shared_ptr<const MujocoWiring> wiring, const Run& run);

  // The next multiple of the period whose readings have not been taken.
  [[nodiscard]] Time nextTime() const { return nextTime_; }
  [[nodiscard]] bool isPeriod(Time time) const { return time % rig_.period == 0; }
  // Catches up with the run, which stands at `nextTime`, and gives the readings there. A failure ends the run.
  std::vector<Input> exchange(Run& run, TraceSink* sink);
  // The input is a BodyInput, at the run's present time.
  void push(const Input& input, Run& run, TraceSink* sink);

  // As of the last readings.
  [[nodiscard]] std::span<const double> state() const { return state_; }
  // Those that may still act, as saved inputs; empty for none.
  [[nodiscard]] std::string pushes(const Program& program) const;
  [[nodiscard]] std::int64_t workDone() const { return work_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  // One of MuJoCo's controls.
  struct Control {
    Drive drive;
    double held = 0;
    bool isHeld = false;  // at the MJCF's own first value, until the first command
  };

  std::vector<double> controlsOver(Run& run, Time from, Index steps);
  void follow(const Program& program, PlantCommand& command);
  std::vector<Input> readingsOf(const Run& run, std::span<const double> sensed);

  std::shared_ptr<const MujocoWiring> wiring_;
  MujocoRig rig_;
  MujocoRemark opening_;
  std::vector<double> state_;
  std::vector<Control> controls_;
  std::vector<Slot> streams_;          // the sensors' random streams, beside the first number of each port
  std::vector<PlantCommand> waiting_;  // those that arrived just at the last readings, and so belong to the next period
  std::vector<Input> pushes_;
  Time nextTime_ = 0;
  std::int64_t work_ = 0;
  bool hasWarned_ = false;
};

}  // namespace arche
