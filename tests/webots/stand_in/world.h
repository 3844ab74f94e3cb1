// A flat world with one robot. Its wheels never slip, and boxes stop its rays but not its body.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>

#include "tests/webots/stand_in/world_file.h"

namespace stand_in {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

struct LidarPoint {
  float x, y, z;
  int layerId;
  float time;
};

struct Joint {
  Node* node = nullptr;
  double angle = 0;
  double speed = 0;
};

struct Orders {
  double position = 0;
  double velocity = 0;
  double torque = kNan;  // a number only under torque control
};

struct Device {
  Node* node = nullptr;
  Joint* joint = nullptr;
  Orders buffered;  // what the controller has asked for, which reaches the world at a step
  Orders delivered;
  int period = 0;
  int lastSampleAt = 0;
  int samples = 0;
  bool wantsPointCloud = false;  // as the library remembers it
  bool hasPointCloud = false;    // as the world has it
  bool hasHeard = false;
  std::vector<double> quaternion;  // x, y, z, w
  std::vector<double> values{kNan, kNan, kNan};
  std::vector<float> ranges;
  std::vector<std::uint8_t> bytes;
  std::vector<LidarPoint> points;

  [[nodiscard]] const std::string& name() const { return node->fields["name"].text; }
  [[nodiscard]] bool isMotor() const { return node->type.ends_with("Motor"); }
  [[nodiscard]] double maxVelocity() const { return node->number("maxVelocity", 10); }
  [[nodiscard]] int width() const { return static_cast<int>(node->number("width", 64)); }
  [[nodiscard]] int height() const { return static_cast<int>(node->number("height", 64)); }
  [[nodiscard]] int rays() const { return static_cast<int>(node->number("horizontalResolution", 512)); }
  [[nodiscard]] int layers() const { return static_cast<int>(node->number("numberOfLayers", 4)); }
  [[nodiscard]] double fieldOfView() const { return node->number("fieldOfView", 1.5708); }
  [[nodiscard]] double maxRange() const { return node->number("maxRange", 1); }
};

// Of a node that turns only about z.
inline double yawOf(const std::vector<double>& rotation) {
  return rotation.size() == 4 ? rotation[2] * rotation[3] : 0;
}

struct World {
  WorldFile file;
  Node* robot = nullptr;
  double basicStep = 32;
  bool isYUp = false;  // `coordinateSystem "NUE"`, which only the InertialUnit heeds
  std::deque<Joint> joints;
  std::vector<Device> devices;  // by tag; the first is the Robot, with its battery
  int milliseconds = 0;
  double x = 0, y = 0, yaw = 0;
  double roll = 0, pitch = 0;  // only for the InertialUnit to report
  double speed = 0, spin = 0, acceleration = 0;

  explicit World(const std::string& path) : file(path) {
    for (const auto& node : file.nodes) {
      if (node->type == "WorldInfo") basicStep = node->number("basicTimeStep", basicStep);
      if (node->type == "WorldInfo") isYUp = node->fields["coordinateSystem"].text == "NUE";
      if (node->type == "Robot") robot = node.get();
    }
    if (robot == nullptr) fail("the world has no Robot");
    devices.push_back({robot});
    for (const auto& child : robot->fields["children"].nodes) {
      if (child->fields.contains("name")) devices.push_back({child.get()});
      if (child->type.ends_with("Joint")) joints.push_back({child.get()});
      for (const auto& device : child->fields["device"].nodes) devices.push_back({device.get(), &joints.back()});
    }
    reset();
    for (Device& device : devices) device.buffered = device.delivered;
  }

  // As in Webots, motors go back to holding their position, sensors sample at the next chance, and point clouds stop.
  void reset() {
    milliseconds = 0;
    x = robot->number("translation", 0, 0);
    y = robot->number("translation", 0, 1);
    yaw = yawOf(robot->fields["rotation"].numbers);
    speed = spin = acceleration = 0;
    for (Joint& joint : joints) joint = {joint.node};
    for (Device& device : devices) {
      device.delivered = {0, device.maxVelocity()};
      device.hasPointCloud = false;
      device.lastSampleAt = std::numeric_limits<int>::min() / 2;
    }
  }

  static double speedOf(const Device& motor) {
    const auto [position, velocity, torque] = motor.delivered;
    const double most = std::min(std::abs(velocity), motor.maxVelocity());
    if (!std::isnan(torque)) return 5 * torque;
    return std::clamp(std::isinf(position) ? velocity : 10 * (position - motor.joint->angle), -most, most);
  }

  void move(double seconds) {
    for (const Device& device : devices) {
      if (device.isMotor()) device.joint->speed = speedOf(device);
    }
    const double before = speed;
    speed = spin = 0;
    for (Joint& joint : joints) {
      joint.angle += joint.speed * seconds;
      Node* wheel = joint.node->child("endPoint") == nullptr ? nullptr : joint.node->child("endPoint")->geometry();
      if (wheel == nullptr || wheel->type != "Cylinder") continue;
      Node* hinge = joint.node->child("jointParameters");
      const double rim = joint.speed * wheel->number("radius", 1) * hinge->number("axis", 0, 1);
      speed += rim / 2;
      spin -= rim / (2 * hinge->number("anchor", 0, 1));
    }
    acceleration = (speed - before) / seconds;
    x += speed * seconds * std::cos(yaw + spin * seconds / 2);
    y += speed * seconds * std::sin(yaw + spin * seconds / 2);
    yaw += spin * seconds;
  }

  // To the nearest box, along a ray that is `turn` to the left of where the device points.
  double distance(Node& device, double turn) {
    const double ahead = device.number("translation", 0, 0);
    const double left = device.number("translation", 0, 1);
    const double from[] = {x + ahead * std::cos(yaw) - left * std::sin(yaw),
                           y + ahead * std::sin(yaw) + left * std::cos(yaw)};
    const double angle = yaw + yawOf(device.fields["rotation"].numbers) + turn;
    const double along[] = {std::cos(angle), std::sin(angle)};
    double nearest = kInfinity;
    for (const auto& solid : file.nodes) {
      Node* box = solid->type == "Solid" ? solid->geometry() : nullptr;
      if (box == nullptr || box->type != "Box") continue;
      double enters = 0;
      double leaves = kInfinity;
      for (std::size_t axis = 0; axis < 2; ++axis) {
        const double middle = solid->number("translation", 0, axis) - from[axis];
        const double half = box->number("size", 2, axis) / 2;
        const double a = (middle - half) / along[axis];
        const double b = (middle + half) / along[axis];
        enters = std::max(enters, std::min(a, b));
        leaves = std::min(leaves, std::max(a, b));
      }
      if (enters <= leaves) nearest = std::min(nearest, enters);
    }
    return nearest;
  }

  // A straight line between the table's first row and its last.
  double lookedUp(Node& sensor) {
    std::vector<double> table = sensor.fields["lookupTable"].numbers;
    if (table.empty()) table = {0, 0, 0, 0.1, 1000, 0};
    const double* last = &table[table.size() - 3];
    const double share = std::clamp((distance(sensor, 0) - table[0]) / (last[0] - table[0]), 0.0, 1.0);
    return table[1] + share * (last[1] - table[1]);
  }

  // Each layer from left to right. Lower layers read 1 cm more, so that they can be told apart.
  void scan(Device& lidar) {
    lidar.ranges.clear();
    lidar.points.resize(lidar.rays() * lidar.layers());
    const bool rotates = lidar.node->fields["type"].text == "rotating";
    for (int i = 0; i < lidar.rays() * lidar.layers(); ++i) {
      const int layer = i / lidar.rays();
      const double ray = i % lidar.rays();
      const double turn =
          rotates ? -M_PI - 2 * M_PI * ray / lidar.rays() : lidar.fieldOfView() * (0.5 - (ray + 0.5) / lidar.rays());
      double range = distance(*lidar.node, turn) + 0.01 * layer;
      if (range > lidar.maxRange()) range = kInfinity;
      lidar.ranges.push_back(static_cast<float>(range));
      if (!lidar.hasPointCloud) continue;
      lidar.points[i] = {static_cast<float>(range * std::cos(turn)), static_cast<float>(range * std::sin(turn)), 0,
                         layer, 0};
    }
  }

  // The roll about x, then the pitch about the other level axis, then the yaw about the one that points up.
  [[nodiscard]] std::vector<double> attitude() const {
    std::vector<double> q{0, 0, 0, 1};
    const std::pair<int, double> turns[] = {{0, roll}, {isYUp ? 2 : 1, pitch}, {isYUp ? 1 : 2, yaw}};
    for (const auto& [axis, angle] : turns) {
      const double c = std::cos(angle / 2);
      const double s = std::sin(angle / 2);
      const int next = (axis + 1) % 3;
      const int last = (axis + 2) % 3;
      const std::vector<double> p = q;
      q[axis] = c * p[axis] + s * p[3];
      q[next] = c * p[next] - s * p[last];
      q[last] = c * p[last] + s * p[next];
      q[3] = c * p[3] - s * p[axis];
    }
    return q;
  }

  // Devices that have nothing to sense in this world give patterns.
  void sample(Device& device) {
    const std::string& type = device.node->type;
    std::vector<double>& values = device.values;
    device.lastSampleAt = milliseconds;
    ++device.samples;
    if (type == "Robot" && !robot->fields["battery"].numbers.empty())
      values = {robot->number("battery", kNan) - robot->number("cpuConsumption", 10) * milliseconds / 1000};
    if (type == "PositionSensor") values = {device.joint->angle};
    if (type == "DistanceSensor") values = {lookedUp(*device.node)};
    if (type == "Accelerometer") values = {acceleration, speed * spin, 9.81};
    if (type == "Gyro") values = {0, 0, spin};
    if (type == "Compass") values = {std::sin(yaw), std::cos(yaw), 0};
    if (type == "GPS") values = {x, y, robot->number("translation", 0, 2)};
    if (type == "Altimeter") values = {robot->number("translation", 0, 2)};
    if (type == "InertialUnit") values = {roll, pitch, std::remainder(yaw, 2 * M_PI)};
    if (type == "InertialUnit") device.quaternion = attitude();
    if (type == "LightSensor") values = {300.6};
    if (type == "TouchSensor") values = {1, 2, 3};
    // A target a quarter of a radian to the left.
    if (type == "Radar") values = {2, -60, 0.5, -0.25};
    if (type == "Lidar") scan(device);
    // Every other sample is silent, which leaves the last sound in the buffer.
    if (type == "Microphone" && device.samples % 2 == 1) {
      device.bytes = {1, 200};
      device.hasHeard = true;
    }
    if (type == "RangeFinder") {
      device.ranges = {1.2346F, std::numeric_limits<float>::infinity(), 0.0004F, 70, 65.535F, -1};
      device.ranges.resize(device.width() * device.height(), 1);
    }
    if (type == "Camera") {
      device.bytes.resize(4 * device.width() * device.height());
      const std::uint8_t bgra[] = {10, 100, 200, 255};
      for (std::size_t i = 0; i < device.bytes.size(); ++i) device.bytes[i] = bgra[i % 4] + i / 4;
    }
  }
};

}  // namespace stand_in
