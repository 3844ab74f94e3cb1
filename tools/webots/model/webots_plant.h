// A robot in Webots as a model's plant. Webots knows nothing of the model's noise, lag and ranges, so they are applied
// here, by the engine's own code.
#pragma once

#include <functional>
#include <vector>

#include "engine/drive/core/plant.h"
#include "engine/program/plant_bindings.h"
#include "engine/vm/actuator.h"
#include "tools/webots/model/devices.h"

namespace arche::webots {

class WebotsPlant : public Plant {
 public:
  // Takes the world one step on, with whatever else goes with a step.
  using Stepper = std::function<Robot::Step()>;

  // Binds the devices. `program` and `bindings` must outlive the plant.
  WebotsPlant(Robot& robot, const Program& program, const PlantBindings& bindings, Stepper stepper,
              BindingFaults& faults);

  // A run starts from the world as it is, with the keyframe set in it. The plant may be started again.
  PlantOpening start(std::uint64_t seed, const std::string& keyframe) override;
  std::vector<ReadingInput> step(const PlantStep& step) override;

  // Anything but Advanced is why `step` failed.
  [[nodiscard]] Robot::Step lastStep() const { return lastStep_; }

 private:
  struct SensedField {
    const Binding* binding;
    NumberSource source;
  };

  struct SensedMessage {
    Index port;
    PortMessage portMessage;   // as if every number were a float64, so that noise is added before any rounding
    std::vector<Index> types;  // of each slot
    std::vector<SensedField> fields;
  };

  // Messages that have a field of one name share its output.
  struct Output {
    const Binding* binding;
    NumberSink sink;
    Drive drive;
  };

  void bindSensedField(const Binding& binding);
  void bindOutput(const Binding& binding);
  [[nodiscard]] const DeviceNumber* numberOf(const Binding& actuator) const;
  void follow(const PlantCommand& command);
  void driveOutputs(Time time) const;
  [[nodiscard]] std::vector<ReadingInput> readings(Time time);
  std::optional<ReadingInput> measure(const SensedMessage& message);

  Robot& robot_;
  const Program& program_;
  const PlantBindings& bindings_;
  Stepper stepper_;
  Time period_;
  std::vector<SensedMessage> messages_;
  std::vector<Output> outputs_;
  std::vector<Slot> data_;  // the Program's, with the run's random streams
  Robot::Step lastStep_ = Robot::Step::Advanced;
};

// The `plant webots` block of the system that `program` was built from. Throws a Refusal when it has none.
PlantBindings webotsBindings(const Program& program, const std::optional<PlantBindings>& bindings);

}  // namespace arche::webots
