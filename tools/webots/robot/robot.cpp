// Keeps Webots' quirks in one place. Above all, a reset forgets the motors' modes and some sensors' settings, so the
// robot remembers them and says them again.
#include "tools/webots/robot/robot.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <limits>
#include <numeric>
#include <utility>

#include "engine/base/text.h"
#include "tools/host/console.h"
#include "tools/webots/robot/log.h"

namespace arche::webots {
namespace {

// A sampling period travels to Webots as 16 bits, which it reads as a signed number.
constexpr Time kLongestSampling = 32'767 * kMillisecond;

struct NodeKind {
  NodeType type;
  std::string_view name;
  const char* enable = nullptr;
};

constexpr NodeKind kNodeKinds[] = {
    {NodeType::Accelerometer, "Accelerometer", "wb_accelerometer_enable"},
    {NodeType::Altimeter, "Altimeter", "wb_altimeter_enable"},
    {NodeType::Camera, "Camera", "wb_camera_enable"},
    {NodeType::Compass, "Compass", "wb_compass_enable"},
    {NodeType::DistanceSensor, "DistanceSensor", "wb_distance_sensor_enable"},
    {NodeType::Gps, "GPS", "wb_gps_enable"},
    {NodeType::Gyro, "Gyro", "wb_gyro_enable"},
    {NodeType::InertialUnit, "InertialUnit", "wb_inertial_unit_enable"},
    {NodeType::Lidar, "Lidar", "wb_lidar_enable"},
    {NodeType::LightSensor, "LightSensor", "wb_light_sensor_enable"},
    {NodeType::Microphone, "Microphone", "wb_microphone_enable"},
    {NodeType::PositionSensor, "PositionSensor", "wb_position_sensor_enable"},
    {NodeType::Radar, "Radar", "wb_radar_enable"},
    {NodeType::RangeFinder, "RangeFinder", "wb_range_finder_enable"},
    {NodeType::TouchSensor, "TouchSensor", "wb_touch_sensor_enable"},
    {NodeType::Led, "LED"},
    {NodeType::LinearMotor, "LinearMotor"},
    {NodeType::RotationalMotor, "RotationalMotor"},
};

WorldError wrongType(const std::string& name, NodeType found, std::string_view wanted) {
  return WorldError(concat("the device `", name, "` is of type ", nodeName(found), ", not ", wanted));
}

// libController's own handlers kill the process, and would leave the motors turning.
void takeOverSignals() {
  catchSignals();
  for (const int signal : {SIGHUP, SIGQUIT}) std::signal(signal, [](int) { std::raise(SIGTERM); });
}

}  // namespace

std::string_view nodeName(NodeType type) {
  const NodeKind* kind = std::ranges::find(kNodeKinds, type, &NodeKind::type);
  return kind == std::end(kNodeKinds) ? "other" : kind->name;
}

Robot::Robot() : api_(ControllerApi::load()) {
  log(Level::Debug, "waiting for Webots");
  api_.init();
  takeOverSignals();
  const double milliseconds = api_.basicTimeStep();
  if (!(milliseconds >= 0.5 && milliseconds * kMillisecond <= kLongestSampling)) {
    throw WorldError(concat("the world's basicTimeStep is ", milliseconds, " ms; make it from 1 to 32767"));
  }
  stepLength_ = std::llround(milliseconds) * kMillisecond;
  now_ = readTime();
}

// Once Webots has ended the controller, the step inside `cleanup` would exit the process with a status of its own.
Robot::~Robot() {
  if (!hasEnded_ && api_.cleanup) api_.cleanup();
}

std::vector<std::string> Robot::deviceNames() const {
  std::vector<std::string> names;
  for (int i = 0; api_.deviceCount && i < api_.deviceCount(); ++i)
    names.emplace_back(api_.deviceName(api_.deviceAt(i)));
  return names;
}

bool Robot::has(const std::string& name) const { return std::ranges::count(deviceNames(), name) > 0; }

Device Robot::find(const std::string& name) const {
  if (const Tag tag = name.empty() ? 0 : api_.device(name.c_str()); tag != 0) return {tag, api_.deviceType(tag)};
  throw WorldError(withCure(concat("the robot has no device named `", name, '`'), suggestion(name, deviceNames())));
}

Device Robot::find(const std::string& name, NodeType type) const {
  const Device device = find(name);
  if (device.type != type) throw wrongType(name, device.type, nodeName(type));
  return device;
}

Motor& Robot::motor(const std::string& name, Motor::Mode mode) {
  const Device device = find(name);
  if (device.type != NodeType::RotationalMotor && device.type != NodeType::LinearMotor) {
    throw wrongType(name, device.type, "RotationalMotor or LinearMotor");
  }
  return motors_[device.tag] = {mode};
}

void Robot::enable(const Device& sensor, Time period) {
  Sampling& sampling = sensors_[sensor.tag];
  sampling.type = sensor.type;
  sampling.period = std::gcd(sampling.period, period);
  // The longest period that fits and still has a sample ready whenever one is due.
  const Time asked = sampling.period;
  sampling.period = std::min(asked, kLongestSampling / stepLength_ * stepLength_);
  while (asked % sampling.period != 0) sampling.period -= stepLength_;
  startSampling(sensor.tag, sampling);
}

void Robot::enablePointCloud(const Device& lidar) {
  Sampling& sampling = sensors_.at(lidar.tag);
  sampling.hasPointCloud = true;
  startSampling(lidar.tag, sampling);
}

void Robot::startSampling(Tag tag, Sampling& sampling) const {
  sampling.since = now_;
  const auto milliseconds = static_cast<int>(sampling.period / kMillisecond);
  if (sampling.type == NodeType::Battery) return api_.enableBattery(milliseconds);
  const char* enable = std::ranges::find(kNodeKinds, sampling.type, &NodeKind::type)->enable;
  Function<void(Tag, int)>(api_.library, enable)(tag, milliseconds);
  // A reset switches it off, and leaves the last cloud in place.
  if (sampling.hasPointCloud) api_.enableLidarPoints(tag);
}

bool Robot::hasSample(const Device& sensor) const {
  const Sampling& sampling = sensors_.at(sensor.tag);
  return now_ - sampling.since >= sampling.period;
}

void Robot::restartSampling() {
  for (auto& [tag, sampling] : sensors_) startSampling(tag, sampling);
}

// Roll, pitch and yaw would not do, as their axes depend on the world's `coordinateSystem`.
std::array<double, 4> Robot::orientation(Tag unit) const {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const double* turn = api_.quaternion(unit);
  if (turn == nullptr) return {kNan, kNan, kNan, kNan};
  // A quaternion and its negative are the same turn. The one with w >= 0 is the shorter way round.
  if (turn[3] < 0) return {-turn[3], 0 - turn[0], 0 - turn[1], 0 - turn[2]};
  return {turn[3], turn[0], turn[1], turn[2]};
}

// With no battery the library gives -1, and 0 after a step. A battery that runs flat ends the controller instead.
std::optional<double> Robot::energy() const {
  const double joules = api_.battery();
  return joules <= 0 ? std::nullopt : std::optional(joules);
}

Time Robot::readTime() const {
  const double seconds = api_.time();
  if (seconds >= 0 && seconds <= inSeconds(kLongestRun)) return std::llround(seconds * 1e9);
  throw WorldError(concat("Webots gives the time as ", seconds, " s; reload the world"));
}

// Everything is said again before each step, as a reset puts a motor back under position control.
void Robot::send(Tag tag, const Motor& motor) const {
  if (motor.mode == Motor::Mode::Position) {
    if (motor.target) api_.setPosition(tag, *motor.target);
    return api_.setVelocity(tag, motor.target ? api_.maxVelocity(tag) : 0);
  }
  api_.setPosition(tag, std::numeric_limits<double>::infinity());
  (motor.mode == Motor::Mode::Velocity ? api_.setVelocity : api_.setTorque)(tag, motor.target.value_or(0));
}

Robot::Step Robot::step() {
  if (hasEnded_) return Step::Ended;
  for (const auto& [tag, motor] : motors_) send(tag, motor);
  hasEnded_ = api_.step(static_cast<int>(stepLength_ / kMillisecond)) == -1;
  if (hasEnded_) return Step::Ended;
  const Time before = std::exchange(now_, readTime());
  // A reset leaves the time at one step, so one in the second step leaves it where it was.
  if (now_ > before) return Step::Advanced;
  restartSampling();
  return Step::Rewound;
}

void Robot::park() {
  for (auto& [tag, motor] : motors_) {
    motor.target.reset();
    send(tag, motor);
  }
  // Orders wait in the library until a step, and one of no length delivers them without moving the world.
  if (!hasEnded_ && !motors_.empty()) hasEnded_ = api_.step(0) == -1;
}

void BindingFaults::attempt(std::string_view place, const std::function<void()>& bind) {
  try {
    bind();
  } catch (const WorldError& error) {
    append(text_, text_.empty() ? "" : "\n", place, ": ", error.what());
  }
}

void BindingFaults::raise() const {
  if (!text_.empty()) throw WorldError(text_);
}

}  // namespace arche::webots
