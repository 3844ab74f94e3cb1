// One sensing capability: its Webots devices, and their readings as Phoxal's payloads.
#pragma once

#include <optional>
#include <string>

#include "tools/webots/host/lidar_layout.h"
#include "tools/webots/host/manifest.h"
#include "tools/webots/robot/log.h"
#include "tools/webots/session/wire.h"

namespace arche::webots {

class Sensor {
 public:
  // Finds and enables the devices. Throws a WorldError.
  Sensor(Robot& robot, Capability capability, Time devicePeriod);

  [[nodiscard]] const Capability& capability() const { return capability_; }
  // Nothing when there is no reading yet, or when receivers would discard it, which gets a warning.
  std::optional<std::string> read();
  // After a rewind, what was sensed before it means nothing.
  void forget();

 private:
  struct Reading {
    double value = 0;
    Time time = 0;
  };

  void requireSize(int width, int height) const;
  // Per second, since the last reading; 0 for the first.
  [[nodiscard]] double rateOfChange(double value) const;

  void write(phoxal::Packer& out);
  void writeEncoder(phoxal::Packer& out);
  void writeImu(phoxal::Packer& out) const;
  void writeRange(phoxal::Packer& out);
  void writeCamera(phoxal::Packer& out) const;
  void writeDepth(phoxal::Packer& out) const;
  void writeGnss(phoxal::Packer& out) const;
  void writeLidar(phoxal::Packer& out);
  void writeRadar(phoxal::Packer& out) const;
  void writeSound(phoxal::Packer& out) const;
  void clearSound() const;
  void writeBattery(phoxal::Packer& out);

  const Robot& robot_;
  const ControllerApi& api_;
  Capability capability_;
  Device device_;
  Device accelerometer_;  // an IMU's other two
  Device gyro_;
  std::optional<Reading> last_;
  LidarLayout lidarLayout_;
  RecurringWarnings warnings_;
};

}  // namespace arche::webots
