// Webots devices as a `plant webots` block sees them: rows of numbers.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/program/plant_bindings.h"
#include "tools/webots/robot/robot.h"

namespace arche::webots {

struct NumberSource {
  Device device;
  // Fills `numbers` with those that the binding takes; with NaN when Webots has none.
  std::function<void(std::span<double> numbers)> read;
};

using NumberSink = std::function<void(double value)>;

// Both throw a WorldError when the device is missing or does not fit the binding.
NumberSource bindSensor(Robot& robot, const Binding& binding, Time period);
NumberSink bindActuator(Robot& robot, const Binding& binding);

}  // namespace arche::webots
