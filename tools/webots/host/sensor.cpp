// One writer for each kind of payload. Each turns Webots' conventions into Phoxal's, and a reading that would break its
// payload's rules is not published.
#include "tools/webots/host/sensor.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/base/maths.h"
#include "engine/base/text.h"

namespace arche::webots {
namespace {

using phoxal::Packer;

// A reading that breaks the rules of its payload.
struct BadReading {
  std::string why;
};

// In the order of CapabilityKind.
constexpr NodeType kNodeOfKind[] = {
    NodeType::RotationalMotor,
    NodeType::PositionSensor,
    NodeType::InertialUnit,
    NodeType::Accelerometer,
    NodeType::Gyro,
    NodeType::Compass,
    NodeType::DistanceSensor,
    NodeType::Camera,
    NodeType::RangeFinder,
    NodeType::Gps,
    NodeType::Lidar,
    NodeType::Radar,
    NodeType::Microphone,
    NodeType::Battery,
};

double finite(double value) {
  if (!std::isfinite(value)) throw BadReading{concat("it holds ", value)};
  return value;
}

float narrowed(double value) { return static_cast<float>(finite(static_cast<float>(value))); }

template <typename Item>
std::span<const Item> spanOf(const Item* items, std::size_t count) {
  if (items == nullptr && count > 0) throw BadReading{"Webots gave no data"};
  return {items, count};
}

void writeFloats(Packer& out, std::span<const double> values) {
  out.array(values.size());
  for (const double value : values) out.float32(narrowed(value));
}

void writeVector(Packer& out, std::string_view key, const double* values) {
  writeFloats(out.text(key), spanOf(values, 3));
}

void writeLimits(Packer& out, float least, float most) {
  out.text("limits").map(2).text("min_m").float32(least).text("max_m").float32(most);
}

void writeNoOptics(Packer& out) {
  for (const char* key : {"intrinsics", "distortion", "exposure", "calibration"}) out.text(key).nil();
}

void writeHealth(Packer& out) { out.text("health").text("nominal"); }

}  // namespace

Sensor::Sensor(Robot& robot, Capability capability, Time devicePeriod)
    : robot_(robot), api_(robot.api()), capability_(std::move(capability)) {
  const CapabilityKind kind = capability_.kind;
  const std::string name = capability_.name();
  if (kind != CapabilityKind::Battery) device_ = robot.find(name, kNodeOfKind[static_cast<std::size_t>(kind)]);
  robot.enable(device_, devicePeriod);
  if (kind == CapabilityKind::Imu) {
    accelerometer_ = robot.find(name + "__accel", NodeType::Accelerometer);
    gyro_ = robot.find(name + "__gyro", NodeType::Gyro);
    robot.enable(accelerometer_, devicePeriod);
    robot.enable(gyro_, devicePeriod);
  }
  if (kind == CapabilityKind::Camera) requireSize(api_.cameraWidth(device_.tag), api_.cameraHeight(device_.tag));
  if (kind == CapabilityKind::Depth) requireSize(api_.depthWidth(device_.tag), api_.depthHeight(device_.tag));
  // Ranges need the points too, for their layout.
  if (kind == CapabilityKind::Lidar) robot.enablePointCloud(device_);
}

void Sensor::forget() {
  last_.reset();
  if (capability_.kind == CapabilityKind::Microphone) clearSound();
}

void Sensor::requireSize(int width, int height) const {
  if (width == capability_.width && height == capability_.height) return;
  throw WorldError(concat("the device `", capability_.name(), "` has ", width, " by ", height, " pixels, not ",
                          capability_.width, " by ", capability_.height, "; make the two agree"));
}

std::optional<std::string> Sensor::read() {
  const bool isImu = capability_.kind == CapabilityKind::Imu;
  if (!robot_.hasSample(device_) || (isImu && !(robot_.hasSample(accelerometer_) && robot_.hasSample(gyro_))))
    return {};
  try {
    Packer out;
    write(out);
    return out.bytes().empty() ? std::nullopt : std::optional(out.bytes());
  } catch (const BadReading& bad) {
    warnings_.warn("skipped",
                   concat(capability_.name(), ": the reading at ", timeText(robot_.now()), " is skipped: ", bad.why));
    return std::nullopt;
  }
}

double Sensor::rateOfChange(double value) const {
  return last_ && robot_.now() > last_->time ? (value - last_->value) / inSeconds(robot_.now() - last_->time) : 0;
}

void Sensor::write(Packer& out) {
  switch (capability_.kind) {
    case CapabilityKind::Encoder:
      return writeEncoder(out);
    case CapabilityKind::Imu:
      return writeImu(out);
    case CapabilityKind::Accelerometer:
      return writeVector(out.map(1), "linear_acceleration", api_.acceleration(device_.tag));
    case CapabilityKind::Gyroscope:
      return writeVector(out.map(1), "angular_velocity", api_.angularVelocity(device_.tag));
    case CapabilityKind::Magnetometer:
      return writeVector(out.map(1), "magnetic_field", api_.north(device_.tag));
    case CapabilityKind::Range:
      return writeRange(out);
    case CapabilityKind::Camera:
      return writeCamera(out);
    case CapabilityKind::Depth:
      return writeDepth(out);
    case CapabilityKind::Gnss:
      return writeGnss(out);
    case CapabilityKind::Lidar:
      return writeLidar(out);
    case CapabilityKind::Mmwave:
      return writeRadar(out);
    case CapabilityKind::Microphone:
      return writeSound(out);
    case CapabilityKind::Battery:
      return writeBattery(out);
    case CapabilityKind::Motor:
      return;
  }
}

void Sensor::writeEncoder(Packer& out) {
  const double position = finite(api_.position(device_.tag) * capability_.gearRatio);
  out.map(2).text("position_rad").float64(position).text("velocity_radps").float32(narrowed(rateOfChange(position)));
  last_ = {position, robot_.now()};
}

void Sensor::writeImu(Packer& out) const {
  writeFloats(out.map(8).text("orientation"), robot_.orientation(device_.tag));
  writeVector(out, "angular_velocity_radps", api_.angularVelocity(gyro_.tag));
  writeVector(out, "linear_acceleration_mps2", api_.acceleration(accelerometer_.tag));
  for (const char* key : {"covariance", "noise_density", "sensor_frame_id"}) out.text(key).nil();
  writeHealth(out);
  out.text("bias").nil();
}

// Noise takes a reading of "nothing there" just past the limit, and a receiver is better off hearing so than nothing.
void Sensor::writeRange(Packer& out) {
  const float measured = narrowed(api_.distance(device_.tag));
  const float distance = std::clamp(measured, capability_.minRange, capability_.maxRange);
  if (distance != measured) {
    warnings_.warn("outside", concat(capability_.name(), ": a reading of ", api_.distance(device_.tag),
                                     " is outside the manifest's limits, and is sent as not valid; the device's ",
                                     "lookupTable must map metres to metres"));
  }
  out.map(4).text("distance_m").float32(distance);
  writeLimits(out, capability_.minRange, capability_.maxRange);
  out.text("quality").map(2).text("valid").boolean(distance == measured).text("confidence").nil();
  writeHealth(out);
}

void Sensor::writeCamera(Packer& out) const {
  requireSize(api_.cameraWidth(device_.tag), api_.cameraHeight(device_.tag));
  const std::size_t pixels = static_cast<std::size_t>(capability_.width) * capability_.height;
  const std::span<const std::uint8_t> image = spanOf(api_.cameraImage(device_.tag), 4 * pixels);
  std::string data(capability_.isMono ? pixels : 3 * pixels, '\0');
  for (std::size_t i = 0; i < pixels; ++i) {
    const std::uint8_t* bgra = &image[4 * i];
    if (capability_.isMono) {
      data[i] = static_cast<char>((299 * bgra[2] + 587 * bgra[1] + 114 * bgra[0]) / 1000);
    } else {
      std::reverse_copy(bgra, bgra + 3, &data[3 * i]);
    }
  }
  out.map(8).text("width").whole(capability_.width).text("height").whole(capability_.height);
  out.text("encoding").text(capability_.isMono ? "l8" : "rgb8");
  writeNoOptics(out);
  out.text("data").binary(data);
}

void Sensor::writeDepth(Packer& out) const {
  requireSize(api_.depthWidth(device_.tag), api_.depthHeight(device_.tag));
  const std::size_t pixels = static_cast<std::size_t>(capability_.width) * capability_.height;
  out.map(9).text("samples_mm").array(pixels);
  for (const float metres : spanOf(api_.depthImage(device_.tag), pixels)) {
    const float millimetres = std::round(metres * 1000);
    out.whole(millimetres >= 1 && millimetres <= 65'535 ? static_cast<std::uint64_t>(millimetres) : 0);
  }
  out.text("encoding").text("u16_millimeters").text("invalid_sample_policy").text("zero_is_invalid");
  out.text("width").whole(capability_.width).text("height").whole(capability_.height);
  writeNoOptics(out);
}

void Sensor::writeGnss(Packer& out) const {
  const std::span<const double> place = spanOf(api_.gps(device_.tag), 3);
  if (std::abs(place[0]) > 90 || std::abs(place[1]) > 180) {
    throw BadReading{concat(place[0], ", ", place[1], " is no latitude and longitude; set the world's ",
                            "gpsCoordinateSystem to \"WGS84\"")};
  }
  out.map(4).text("latitude").float64(finite(place[0])).text("longitude").float64(finite(place[1]));
  out.text("altitude").float64(finite(place[2])).text("position_covariance").array(9);
  for (int i = 0; i < 9; ++i) out.float64(0);
}

void Sensor::writeLidar(Packer& out) {
  const Tag tag = device_.tag;
  const float least = narrowed(api_.lidarMinRange(tag));
  const float most = narrowed(api_.lidarMaxRange(tag));
  if (least < 0 || least > most) throw BadReading{"the device's minRange is not from 0 to its maxRange"};
  std::size_t validCount = 0;
  // A ray outside the limits is sent as invalid, and keeps its place in the list.
  const auto beginRay = [&](double length) {
    const bool isValid = length >= least && length <= most;
    validCount += isValid ? 1 : 0;
    isValid ? out.map(1).text("valid") : out.text("invalid");
    return isValid;
  };

  // The manifest chooses the form: points in space, or ranges with the angles at which they lie.
  const auto points = spanOf(api_.lidarPoints(tag), std::max(0, api_.lidarPointCount(tag)));
  if (capability_.givesPoints) {
    out.map(5).text("kind").text("points").text("points").array(points.size());
    for (const LidarPoint& point : points) {
      const std::array<double, 3> p{point.x, point.y, point.z};
      if (beginRay(std::sqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]))) writeFloats(out, p);
    }
  } else {
    const std::size_t rays = std::max(0, api_.lidarResolution(tag));
    const auto ranges = spanOf(api_.lidarRanges(tag), rays * std::max(0, api_.lidarLayers(tag)));
    out.map(6).text("kind").text("ranges").text("ranges").array(ranges.size());
    // Webots lists a layer from left to right, and the geometry counts anticlockwise.
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const float range = ranges[i / rays * rays + (rays - 1 - i % rays)];
      if (beginRay(range)) out.float32(range);
    }
    out.text("geometry");
    if (const double view = api_.lidarFieldOfView(tag); rays > 0 && std::isfinite(view) && view > 0) {
      const Fan fan = lidarLayout_.fanOf(points, rays, view);
      out.map(2).text("angle_min_rad").float32(narrowed(fan.rightmost));
      out.text("angle_increment_rad").float32(narrowed(fan.step));
    } else {
      out.nil();
    }
  }
  writeLimits(out, least, most);
  out.text("quality").map(1).text("valid_points").whole(validCount);
  writeHealth(out);
}

void Sensor::writeRadar(Packer& out) const {
  constexpr int kMostDetections = 4096;
  const int count = std::clamp(api_.radarTargetCount(device_.tag), 0, kMostDetections);
  out.map(1).text("detections").array(count);
  for (const RadarTarget& target : spanOf(api_.radarTargets(device_.tag), count)) {
    // Webots counts the azimuth clockwise: a target on the left, at y > 0, has a negative one.
    const double x = maths::cos(target.azimuth);
    const double y = 0 - maths::sin(target.azimuth);
    writeFloats(out.map(3).text("position"), std::array{target.distance * x, target.distance * y, 0.0});
    writeFloats(out.text("velocity"), std::array{target.speed * x, target.speed * y, 0.0});
    out.text("snr").float32(narrowed(target.receivedPower));
  }
}

void Sensor::writeSound(Packer& out) const {
  // The size is uninitialised while there is no data.
  const auto* data = static_cast<const std::uint8_t*>(api_.sound(device_.tag));
  const int size = data == nullptr ? 0 : api_.soundSize(device_.tag);
  if (size <= 0) return;
  out.map(1).text("data").array(size);
  for (const std::uint8_t byte : spanOf(data, size)) out.whole(byte);
  clearSound();
}

// The library keeps a sample until the next one comes, so silence would repeat it.
void Sensor::clearSound() const {
  constexpr std::uint8_t kNothing = 0;
  api_.setSound(device_.tag, &kNothing, 0);
}

void Sensor::writeBattery(Packer& out) {
  const std::optional<double> energy = robot_.energy();
  if (!energy) throw BadReading{std::string(kNoBattery)};
  const double joules = finite(*energy);
  const double volts = capability_.volts;
  out.map(3).text("voltage_v").float32(capability_.volts);
  out.text("current_a").float32(narrowed((0 - rateOfChange(joules)) / volts));
  out.text("charge_ratio").float32(narrowed(std::min(1.0, joules / (volts * capability_.ampereHours * 3600))));
  last_ = {joules, robot_.now()};
}

}  // namespace arche::webots
