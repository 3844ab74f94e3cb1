// A stand-in for Webots R2025a's libController, with its C ABI. It is stricter: see `fail`. It writes what reaches the
// world to standard error, as lines that start with `stand-in:`.
//
// STAND_IN_WORLD names a .wbt file. STAND_IN_SCRIPT holds any of:
//   quit=N     Webots ends the controller in step N      reset=N    a supervisor resets the world in step N
//   nan=N      sensors give NaN in step N                pace=N     a step takes N microseconds
//   used=N     an earlier controller drove for N steps, and left its motors turning
//   tilt=1     the InertialUnit has a roll and a pitch   chatter=1  the library writes to standard output
//   linger=N   a step of no length takes N milliseconds to reach the world
//   die=N      Webots dies in step N, and the library exits the process, as it does over a local socket
//   spin=N     Webots dies in step N, and the library spins, as it does over TCP
//   absent=N   there is no Webots, and the library exits the process after looking for N milliseconds
//   late=N     Webots starts after N milliseconds       pause=N    its first step waits for N milliseconds
#include <chrono>
#include <csignal>
#include <optional>
#include <thread>
#include <utility>

#include "tests/webots/stand_in/world.h"

namespace {

using namespace stand_in;
using WbDeviceTag = unsigned short;

// Those of R2025a's WbNodeType.
const std::map<std::string, int> kNodeTypes{{"Robot", 34},
                                            {"Accelerometer", 35},
                                            {"Altimeter", 36},
                                            {"Camera", 38},
                                            {"Compass", 39},
                                            {"DistanceSensor", 42},
                                            {"GPS", 44},
                                            {"Gyro", 45},
                                            {"InertialUnit", 46},
                                            {"LED", 47},
                                            {"Lidar", 48},
                                            {"LightSensor", 49},
                                            {"LinearMotor", 50},
                                            {"PositionSensor", 52},
                                            {"Radar", 54},
                                            {"RangeFinder", 55},
                                            {"RotationalMotor", 57},
                                            {"Speaker", 59},
                                            {"TouchSensor", 60},
                                            {"HingeJoint", 69},
                                            {"SliderJoint", 78},
                                            {"Solid", 80},
                                            {"Microphone", 86},
                                            {"Shape", 27}};

struct Controller {
  World world;
  std::map<std::string, int> script;
  std::thread::id thread = std::this_thread::get_id();
  int steps = 0;
  bool isResetAsked = false;
  bool hasEnded = false;
};

std::optional<Controller> controller;

template <typename... Pieces>
void tell(const Pieces&... pieces) {
  std::ostringstream line;
  line << "stand-in:";
  ((line << ' ' << pieces), ...);
  std::fputs((line.str() + '\n').c_str(), stderr);
}

World& world() {
  if (!controller) fail("a call came before wb_robot_init, or after wb_robot_cleanup");
  if (std::this_thread::get_id() != controller->thread) fail("a call came from a second thread");
  return controller->world;
}

Device& deviceOf(WbDeviceTag tag, const std::string& type = "") {
  if (tag >= world().devices.size() || (tag == 0) != (type == "Robot")) fail("there is no device with that tag");
  Device& device = world().devices[tag];
  if (!device.node->type.ends_with(type)) fail(device.name() + " is no " + type);
  return device;
}

Device& enabled(WbDeviceTag tag, const std::string& type) {
  Device& device = deviceOf(tag, type);
  if (device.period == 0) fail(device.name() + " was read, but not enabled");
  if (device.samples == 0 && type == "InertialUnit") fail(device.name() + " was read while it was uninitialised");
  return device;
}

void enable(WbDeviceTag tag, const std::string& type, int period) {
  Device& device = deviceOf(tag, type);
  if (period <= 0 || period > 32767) fail("a sampling period does not fit in 16 signed bits");
  if (device.period != period) tell("enable", tag == 0 ? "battery" : device.name(), period);
  device.period = period;
  device.lastSampleAt = world().milliseconds;
}

Orders& ordersOf(WbDeviceTag tag, double value) {
  if (std::isnan(value)) fail("a motor was given NaN");
  return deviceOf(tag, "Motor").buffered;
}

std::string describe(const Orders& orders) {
  std::ostringstream text;
  if (!std::isnan(orders.torque)) {
    text << "torque " << orders.torque + 0.0;
  } else if (std::isinf(orders.position) || orders.velocity == 0) {
    text << "velocity " << orders.velocity + 0.0;
  } else {
    text << "position " << orders.position;
  }
  return text.str();
}

void deliverOrders() {
  for (Device& motor : world().devices) {
    if (!motor.isMotor()) continue;
    if (describe(motor.buffered) != describe(motor.delivered)) {
      tell("motor", motor.name(), describe(motor.buffered), "at", world().milliseconds);
    }
    motor.delivered = motor.buffered;
  }
}

void runEarlierController(int steps) {
  for (Device& motor : world().devices) {
    if (motor.isMotor()) motor.buffered = motor.delivered = {kInfinity, 3};
  }
  world().move(steps * world().basicStep / 1000);
  world().milliseconds = static_cast<int>(steps * world().basicStep);
}

void tellEnd() {
  if (!controller) return;
  const World& last = controller->world;
  const auto isTurning = [](const Device& device) { return device.isMotor() && World::speedOf(device) != 0; };
  tell("end turning", std::ranges::count_if(last.devices, isTurning), "place", last.x, last.y, last.yaw);
}

// These sounds are `webots://` addresses by default, which an installed Webots fetches from the network.
void tellDownloads(const Node& node) {
  const std::map<std::string, std::vector<std::string>> sounds{
      {"ContactProperties", {"bumpSound", "rollSound", "slideSound"}}, {"RotationalMotor", {"sound"}}};
  for (const std::string& field : sounds.contains(node.type) ? sounds.at(node.type) : std::vector<std::string>()) {
    if (!node.fields.contains(field)) tell("download", node.type, field);
  }
  for (const auto& [name, field] : node.fields) {
    for (const auto& inner : field.nodes) tellDownloads(*inner);
  }
}

World& supervised() {
  if (world().robot->number("supervisor", 0) == 0) fail("the robot is no supervisor");
  return world();
}

template <typename Item>
const Item* dataOrNull(const std::vector<Item>& items) {
  return items.empty() ? nullptr : items.data();
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are Webots' names
extern "C" {

int wb_robot_init() {
  const char* path = std::getenv("STAND_IN_WORLD");
  if (path == nullptr) fail("STAND_IN_WORLD is not set");
  controller.emplace(World(path));
  std::istringstream script(std::getenv("STAND_IN_SCRIPT") == nullptr ? "" : std::getenv("STAND_IN_SCRIPT"));
  for (std::string name; std::getline(script >> std::ws, name, '=');) script >> controller->script[name];
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGHUP}) std::signal(signal, [](int) { std::_Exit(98); });
  std::this_thread::sleep_for(std::chrono::milliseconds(controller->script["absent"] + controller->script["late"]));
  if (controller->script["absent"] > 0) std::exit(1);
  std::atexit(tellEnd);
  for (const auto& node : world().file.nodes) tellDownloads(*node);
  if (controller->script["used"] > 0) runEarlierController(controller->script["used"]);
  if (controller->script["chatter"] > 0) std::puts("libController has something to say");
  std::fflush(stdout);
  world().roll = 0.3 * controller->script["tilt"];
  world().pitch = -0.2 * controller->script["tilt"];
  tell("init");
  return 1;
}

int wb_robot_step(int duration) {
  World& w = world();
  std::map<std::string, int>& script = controller->script;
  if (controller->hasEnded) fail("a step came after -1, which exits the process");
  if (w.devices[0].values[0] == -1) w.devices[0].values = {0};  // the battery's period has been sent
  if (duration == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(script["linger"]));
    deliverOrders();
    tell("flush", std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
    return 0;
  }
  if (std::fmod(duration, w.basicStep) != 0) fail("a step is not a multiple of basicTimeStep");
  const int step = ++controller->steps;
  if (step == script["die"]) std::exit(1);
  if (step == script["spin"]) {
    tell("spinning");
    for (;;) std::this_thread::yield();
  }
  if (step == 1) std::this_thread::sleep_for(std::chrono::milliseconds(script["pause"]));
  controller->hasEnded = step == script["quit"];
  if (controller->hasEnded) return -1;
  std::this_thread::sleep_for(std::chrono::microseconds(script["pace"]));
  deliverOrders();
  w.move(duration / 1000.0);
  if (std::exchange(controller->isResetAsked, false) || step == script["reset"]) {
    tell("reset");
    w.reset();
  }
  w.milliseconds += duration;
  for (Device& device : w.devices) {
    if (device.period > 0 && w.milliseconds - device.lastSampleAt >= device.period) w.sample(device);
    if (step != script["nan"]) continue;
    std::ranges::fill(device.values, kNan);
    std::ranges::fill(device.quaternion, kNan);
  }
  return 0;
}

void wb_robot_cleanup() {
  if (controller->hasEnded) fail("wb_robot_cleanup came after -1, which exits the process");
  deliverOrders();
  tellEnd();
  controller.reset();
}

double wb_robot_get_time() { return world().milliseconds / 1000.0; }
double wb_robot_get_basic_time_step() { return world().basicStep; }
char wb_robot_get_synchronization() { return static_cast<char>(world().robot->number("synchronization", 1)); }
char wb_robot_get_supervisor() { return static_cast<char>(world().robot->number("supervisor", 0)); }

int wb_robot_get_number_of_devices() { return static_cast<int>(world().devices.size()) - 1; }
WbDeviceTag wb_robot_get_device_by_index(int index) { return index + 1; }
const char* wb_device_get_name(WbDeviceTag tag) { return deviceOf(tag).name().c_str(); }
int wb_device_get_node_type(WbDeviceTag tag) { return kNodeTypes.at(deviceOf(tag).node->type); }
WbDeviceTag wb_robot_get_device(const char* name) {
  for (std::size_t tag = 1; tag < world().devices.size(); ++tag) {
    if (world().devices[tag].name() == name) return tag;
  }
  return 0;
}

void wb_motor_set_position(WbDeviceTag tag, double position) {
  Orders& orders = ordersOf(tag, position);
  orders = {position, orders.velocity};
}
void wb_motor_set_velocity(WbDeviceTag tag, double velocity) {
  Orders& orders = ordersOf(tag, velocity);
  if (velocity < 0 && !std::isinf(orders.position)) fail("a negative velocity under position control");
  orders.velocity = velocity;
}
void wb_motor_set_torque(WbDeviceTag tag, double torque) { ordersOf(tag, torque).torque = torque; }
double wb_motor_get_max_velocity(WbDeviceTag tag) { return deviceOf(tag, "Motor").maxVelocity(); }
void wb_led_set(WbDeviceTag tag, int value) {
  Device& led = deviceOf(tag, "LED");
  if (std::exchange(led.samples, value) != value) tell("led", led.name(), value);
}

// The library stores -1 to remind itself to tell Webots, and 0 once it has.
void wb_robot_battery_sensor_enable(int period) {
  enable(0, "Robot", period);
  world().devices[0].values = {-1};
}
double wb_robot_battery_sensor_get_value() { return enabled(0, "Robot").values[0]; }

#define SENSOR(name, type) \
  void wb_##name##_enable(WbDeviceTag tag, int period) { enable(tag, #type, period); }
#define SCALAR_SENSOR(name, type) \
  SENSOR(name, type)              \
  double wb_##name##_get_value(WbDeviceTag tag) { return enabled(tag, #type).values[0]; }
#define VECTOR_SENSOR(name, type) \
  SENSOR(name, type)              \
  const double* wb_##name##_get_values(WbDeviceTag tag) { return enabled(tag, #type).values.data(); }

SCALAR_SENSOR(position_sensor, PositionSensor)
SCALAR_SENSOR(distance_sensor, DistanceSensor)
SCALAR_SENSOR(light_sensor, LightSensor)
SCALAR_SENSOR(altimeter, Altimeter)
SCALAR_SENSOR(touch_sensor, TouchSensor)
VECTOR_SENSOR(accelerometer, Accelerometer)
VECTOR_SENSOR(gyro, Gyro)
VECTOR_SENSOR(compass, Compass)
VECTOR_SENSOR(gps, GPS)
SENSOR(inertial_unit, InertialUnit)
SENSOR(camera, Camera)
SENSOR(range_finder, RangeFinder)
SENSOR(lidar, Lidar)
SENSOR(radar, Radar)
SENSOR(microphone, Microphone)

int wb_touch_sensor_get_type(WbDeviceTag tag) {
  return deviceOf(tag, "TouchSensor").node->fields["type"].text == "force-3d" ? 2 : 0;
}
const double* wb_touch_sensor_get_values(WbDeviceTag tag) { return enabled(tag, "TouchSensor").values.data(); }
const double* wb_inertial_unit_get_roll_pitch_yaw(WbDeviceTag tag) {
  return enabled(tag, "InertialUnit").values.data();
}
const double* wb_inertial_unit_get_quaternion(WbDeviceTag tag) {
  return enabled(tag, "InertialUnit").quaternion.data();
}

const unsigned char* wb_camera_get_image(WbDeviceTag tag) { return dataOrNull(enabled(tag, "Camera").bytes); }
int wb_camera_get_width(WbDeviceTag tag) { return deviceOf(tag, "Camera").width(); }
int wb_camera_get_height(WbDeviceTag tag) { return deviceOf(tag, "Camera").height(); }
const float* wb_range_finder_get_range_image(WbDeviceTag tag) { return dataOrNull(enabled(tag, "RangeFinder").ranges); }
int wb_range_finder_get_width(WbDeviceTag tag) { return deviceOf(tag, "RangeFinder").width(); }
int wb_range_finder_get_height(WbDeviceTag tag) { return deviceOf(tag, "RangeFinder").height(); }

const float* wb_lidar_get_range_image(WbDeviceTag tag) { return dataOrNull(enabled(tag, "Lidar").ranges); }
void wb_lidar_enable_point_cloud(WbDeviceTag tag) {
  Device& lidar = deviceOf(tag, "Lidar");
  lidar.wantsPointCloud = lidar.hasPointCloud = true;
}
int wb_lidar_get_number_of_points(WbDeviceTag tag) {
  const Device& lidar = enabled(tag, "Lidar");
  if (!lidar.wantsPointCloud) fail(lidar.name() + "'s point cloud was read, but not enabled");
  return lidar.rays() * lidar.layers();
}
const LidarPoint* wb_lidar_get_point_cloud(WbDeviceTag tag) {
  return wb_lidar_get_number_of_points(tag) > 0 ? dataOrNull(enabled(tag, "Lidar").points) : nullptr;
}
int wb_lidar_get_horizontal_resolution(WbDeviceTag tag) { return deviceOf(tag, "Lidar").rays(); }
int wb_lidar_get_number_of_layers(WbDeviceTag tag) { return deviceOf(tag, "Lidar").layers(); }
double wb_lidar_get_fov(WbDeviceTag tag) { return deviceOf(tag, "Lidar").fieldOfView(); }
double wb_lidar_get_min_range(WbDeviceTag tag) { return deviceOf(tag, "Lidar").node->number("minRange", 0.01); }
double wb_lidar_get_max_range(WbDeviceTag tag) { return deviceOf(tag, "Lidar").maxRange(); }

// A WbRadarTarget is four doubles: distance, received_power, speed and azimuth.
int wb_radar_get_number_of_targets(WbDeviceTag tag) { return enabled(tag, "Radar").samples > 0 ? 1 : 0; }
const void* wb_radar_get_targets(WbDeviceTag tag) {
  return wb_radar_get_number_of_targets(tag) > 0 ? enabled(tag, "Radar").values.data() : nullptr;
}
const void* wb_microphone_get_sample_data(WbDeviceTag tag) { return enabled(tag, "Microphone").bytes.data(); }
void wbr_microphone_set_buffer(WbDeviceTag tag, const unsigned char* buffer, int size) {
  Device& microphone = deviceOf(tag, "Microphone");
  microphone.bytes.assign(buffer, buffer + size);
  microphone.hasHeard = true;
}
int wb_microphone_get_sample_size(WbDeviceTag tag) {
  const Device& microphone = enabled(tag, "Microphone");
  if (!microphone.hasHeard) fail(microphone.name() + "'s size was read while it was uninitialised");
  return static_cast<int>(microphone.bytes.size());
}

void wb_supervisor_simulation_reset() {
  supervised();
  controller->isResetAsked = true;
}
Node* wb_supervisor_node_get_from_def(const char* name) {
  return supervised().file.defined.contains(name) ? world().file.defined[name].get() : nullptr;
}
int wb_supervisor_node_get_type(Node* node) { return kNodeTypes.at(node->type); }
// Only the robot can be moved, so a field's reference is the first number that it sets.
double* wb_supervisor_node_get_field(Node* node, const char* name) {
  if (node != supervised().robot) return nullptr;
  return std::string(name) == "translation" ? &world().x : std::string(name) == "rotation" ? &world().yaw : nullptr;
}
void wb_supervisor_field_set_sf_vec3f(const double* field, const double values[3]) {
  if (field != &supervised().x) fail("that field is no SFVec3f");
  world().x = values[0];
  world().y = values[1];
}
void wb_supervisor_field_set_sf_rotation(const double* field, const double values[4]) {
  if (field != &supervised().yaw) fail("that field is no SFRotation");
  world().yaw = yawOf({values, values + 4});
}
// All six are along the world's axes.
void wb_supervisor_node_set_velocity(Node* node, const double velocity[6]) {
  if (node != supervised().robot) fail("that node is no solid");
  tell("velocity", velocity[0], velocity[1], velocity[2], velocity[3], velocity[4], velocity[5]);
}
void wb_supervisor_node_set_joint_position(Node* node, double position, int index) {
  const auto joint = std::ranges::find(supervised().joints, node, &Joint::node);
  if (joint == world().joints.end() || index != 1) fail("that node has no such axis");
  joint->angle = position;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
