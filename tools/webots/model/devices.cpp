// Each kind of device has its own calls in Webots' API. They are looked up once, when binding, so that a wrong device
// or size is refused before the run starts.
#include "tools/webots/model/devices.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/text.h"
#include "tools/webots/robot/log.h"

namespace arche::webots {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct Row {
  std::size_t size = 0;
  std::function<double(std::size_t index)> at;
};

template <typename Item>
Row rowOf(const Function<const Item*(Tag)>& values, Tag tag, std::size_t size) {
  return {size, [&values, tag](std::size_t index) {
            const Item* items = values(tag);
            return items == nullptr ? kNoValue : items[index];
          }};
}

Row rowOf(const Function<double(Tag)>& value, Tag tag) {
  return {1, [&value, tag](std::size_t) { return value(tag); }};
}

std::size_t area(int width, int height) { return static_cast<std::size_t>(std::max(0, width)) * std::max(0, height); }

// Red, green and blue for each pixel, where Webots has blue, green, red and alpha.
Row cameraRow(const ControllerApi& api, Tag tag) {
  const Row bytes = rowOf(api.cameraImage, tag, 0);
  return {3 * area(api.cameraWidth(tag), api.cameraHeight(tag)),
          [bytes](std::size_t index) { return bytes.at(index / 3 * 4 + 2 - index % 3); }};
}

// A message is skipped while one of its numbers is NaN, which without a battery is for good.
Row batteryRow(const Robot& robot, const Binding& binding) {
  return {1, [&robot, place = binding.place, warnings = RecurringWarnings()](std::size_t) mutable {
            const std::optional<double> joules = robot.energy();
            if (!joules) warnings.warn("no battery", concat(place, ": the reading is skipped: ", kNoBattery));
            return joules.value_or(kNoValue);
          }};
}

Row rowOf(const Robot& robot, const Device& device, const Binding& binding) {
  const ControllerApi& api = robot.api();
  constexpr int kForceIn3d = 2;
  const Tag tag = device.tag;
  if (!binding.aspect.empty()) {
    if (device.type == NodeType::InertialUnit) {
      return {4, [&robot, tag](std::size_t index) { return robot.orientation(tag)[index]; }};
    }
    throw WorldError(concat("only an InertialUnit has a quaternion, and `", binding.device, "` is not one"));
  }
  switch (device.type) {
    case NodeType::PositionSensor:
      return rowOf(api.position, tag);
    case NodeType::DistanceSensor:
      return rowOf(api.distance, tag);
    case NodeType::LightSensor:
      return rowOf(api.light, tag);
    case NodeType::Altimeter:
      return rowOf(api.altitude, tag);
    case NodeType::TouchSensor:
      return api.touchType(tag) == kForceIn3d ? rowOf(api.touchVector, tag, 3) : rowOf(api.touch, tag);
    case NodeType::Accelerometer:
      return rowOf(api.acceleration, tag, 3);
    case NodeType::Gyro:
      return rowOf(api.angularVelocity, tag, 3);
    case NodeType::Compass:
      return rowOf(api.north, tag, 3);
    case NodeType::Gps:
      return rowOf(api.gps, tag, 3);
    case NodeType::InertialUnit:
      return rowOf(api.rollPitchYaw, tag, 3);
    case NodeType::Lidar:
      return rowOf(api.lidarRanges, tag, area(api.lidarResolution(tag), api.lidarLayers(tag)));
    case NodeType::RangeFinder:
      return rowOf(api.depthImage, tag, area(api.depthWidth(tag), api.depthHeight(tag)));
    case NodeType::Camera:
      return cameraRow(api, tag);
    case NodeType::Battery:
      return batteryRow(robot, binding);
    default:
      throw WorldError(concat("the device `", binding.device, "` is of type ", nodeName(device.type),
                              ", which gives no fixed row of numbers to read"));
  }
}

void requireFit(const Binding& binding, std::size_t size) {
  const std::string has = concat('`', binding.device, "` has ", size, size == 1 ? " number" : " numbers");
  if (binding.element == kNone && binding.size != size) {
    throw WorldError(concat(has, ", and `", binding.field, "` has ", binding.size, "; make them agree",
                            size > 1 ? concat(", or take one, as in \"", binding.device, "\"[0]") : ""));
  }
  if (binding.element != kNone && binding.element >= size) {
    throw WorldError(concat(has, ", so there is no [", binding.element, "]; they count from 0"));
  }
}

Motor::Mode modeOf(const Binding& binding) {
  if (binding.aspect == "position") return Motor::Mode::Position;
  return binding.aspect == "torque" || binding.aspect == "force" ? Motor::Mode::Torque : Motor::Mode::Velocity;
}

}  // namespace

NumberSource bindSensor(Robot& robot, const Binding& binding, Time period) {
  const bool isBattery = binding.device == "battery" && !robot.has(binding.device);
  const Device device = isBattery ? Device() : robot.find(binding.device);
  Row row = rowOf(robot, device, binding);
  requireFit(binding, row.size);
  robot.enable(device, period);
  const std::size_t first = binding.element == kNone ? 0 : binding.element;
  return {device, [at = std::move(row.at), first](std::span<double> numbers) {
            for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = at(first + i);
          }};
}

NumberSink bindActuator(Robot& robot, const Binding& binding) {
  const Device device = robot.find(binding.device);
  NumberSink sink;
  if (device.type == NodeType::Led && binding.aspect.empty()) {
    static constexpr double kWhite = 0xFFFFFF;
    sink = [&api = robot.api(), device](double value) {
      api.setLed(device.tag, static_cast<int>(std::clamp(std::round(value), 0.0, kWhite)));
    };
  } else {
    sink = [&motor = robot.motor(binding.device, modeOf(binding))](double value) { motor.target = value; };
  }
  requireFit(binding, 1);
  return sink;
}

}  // namespace arche::webots
