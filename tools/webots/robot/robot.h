// The robot in Webots that this process controls. Only the thread that makes it may use it.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/basics.h"
#include "tools/webots/robot/controller_api.h"

namespace arche::webots {

struct Device {
  Tag tag = 0;
  NodeType type = NodeType::Battery;
};

// As a world file writes it.
std::string_view nodeName(NodeType type);

// Why `Robot::energy` gives nothing.
constexpr std::string_view kNoBattery =
    "the Robot's `battery` field is empty; give it [energy, capacity, 0], in joules";

// What a motor is told before every step.
struct Motor {
  enum class Mode : std::uint8_t { Position, Velocity, Torque };

  Mode mode = Mode::Velocity;
  std::optional<double> target;  // none: stopped
};

class Robot {
 public:
  enum class Step : std::uint8_t { Advanced, Rewound, Ended };

  // Waits for Webots, for as long as libController does. From then on a signal only sets `wasInterrupted`.
  Robot();
  Robot(const Robot&) = delete;
  Robot& operator=(const Robot&) = delete;
  ~Robot();

  [[nodiscard]] const ControllerApi& api() const { return api_; }
  // `basicTimeStep`, to the nearest millisecond.
  [[nodiscard]] Time stepLength() const { return stepLength_; }
  [[nodiscard]] Time now() const { return now_; }

  // These throw a WorldError that says what the robot has instead.
  [[nodiscard]] Device find(const std::string& name) const;
  [[nodiscard]] Device find(const std::string& name, NodeType type) const;
  Motor& motor(const std::string& name, Motor::Mode mode);
  [[nodiscard]] bool has(const std::string& name) const;

  // `period` is a multiple of the step. A sensor that is asked for twice samples often enough for both.
  void enable(const Device& sensor, Time period);
  // For a lidar that is enabled.
  void enablePointCloud(const Device& lidar);
  // Until then it gives NaN, old values or uninitialised memory.
  [[nodiscard]] bool hasSample(const Device& sensor) const;
  // Makes every sensor count its period from now.
  void restartSampling();

  // An InertialUnit's, as [w, x, y, z]; NaN when Webots has none.
  [[nodiscard]] std::array<double, 4> orientation(Tag unit) const;
  // The battery's, in joules.
  [[nodiscard]] std::optional<double> energy() const;

  Step step();
  // Stops every motor, and has Webots hear of it now.
  void park();

 private:
  struct Sampling {
    NodeType type = NodeType::Battery;
    Time period = 0;
    Time since = 0;
    bool hasPointCloud = false;
  };

  [[nodiscard]] std::vector<std::string> deviceNames() const;
  [[nodiscard]] Time readTime() const;
  void startSampling(Tag tag, Sampling& sampling) const;
  void send(Tag tag, const Motor& motor) const;

  SpinWatch spinWatch_;
  ControllerApi api_;
  Time stepLength_ = 0;
  Time now_ = 0;
  std::map<Tag, Sampling> sensors_;
  std::map<Tag, Motor> motors_;
  bool hasEnded_ = false;
};

// Gathers what goes wrong while binding devices, so that all of it is told at once and every motor can be parked.
class BindingFaults {
 public:
  void attempt(std::string_view place, const std::function<void()>& bind);
  // Throws a WorldError if there were any.
  void raise() const;

 private:
  std::string text_;
};

}  // namespace arche::webots
