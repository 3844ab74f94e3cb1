// A Phoxal robot's manifest.json, as far as a simulator needs it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/webots/robot/robot.h"

namespace arche::webots {

enum class CapabilityKind : std::uint8_t {
  Motor,
  Encoder,
  Imu,
  Accelerometer,
  Gyroscope,
  Magnetometer,
  Range,
  Camera,
  Depth,
  Gnss,
  Lidar,
  Mmwave,
  Microphone,
  Battery,
};

// As in the manifest and in keys.
std::string_view kindName(CapabilityKind kind);

// One capability of one instance. Each kind uses some of the fields.
struct Capability {
  std::string instance;
  std::string id;
  CapabilityKind kind = CapabilityKind::Motor;
  double publishHz = 0;
  double samplingHz = 0;
  Motor::Mode command = Motor::Mode::Velocity;
  double gearRatio = 1;
  float minRange = 0;
  float maxRange = 0;
  int width = 0;
  int height = 0;
  bool isMono = false;
  bool givesPoints = false;
  float volts = 0;
  double ampereHours = 0;

  // Also the name of its Webots device.
  [[nodiscard]] std::string name() const { return instance + '.' + id; }
};

struct Manifest {
  std::string robot;
  std::vector<Capability> capabilities;  // by instance, then by id
  std::vector<std::string> drivers;      // the instances that have one
  std::vector<std::string> skipped;      // emergency stops
};

// Takes any bytes, in any encoding that a model may have. Throws a Refusal that gives the path to the fault.
Manifest parseManifest(std::string_view bytes);

}  // namespace arche::webots
