// The part of Webots R2025a's C API that the bridge uses. libController is loaded at run time, so the build needs no
// Webots.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "tools/webots/robot/loss.h"

namespace arche::webots {

// Webots, or the world in it, cannot do what is asked. The text is for the user.
class WorldError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Tag = unsigned short;

enum class NodeType : unsigned {
  Accelerometer = 35,
  Altimeter = 36,
  Camera = 38,
  Compass = 39,
  DistanceSensor = 42,
  Gps = 44,
  Gyro = 45,
  InertialUnit = 46,
  Led = 47,
  Lidar = 48,
  LightSensor = 49,
  LinearMotor = 50,
  PositionSensor = 52,
  Radar = 54,
  RangeFinder = 55,
  RotationalMotor = 57,
  TouchSensor = 60,
  HingeJoint = 69,
  SliderJoint = 78,
  Microphone = 86,
  // The Robot node itself, whose one sensor is its battery.
  Battery = 34,
};

struct LidarPoint {
  float x, y, z;
  int layer;
  float time;
};

struct RadarTarget {
  double distance, receivedPower, speed, azimuth;
};

struct SceneNode;
struct SceneField;

void* findSymbol(void* library, const char* name);
[[noreturn]] void failForSymbol(const char* name);

template <typename Signature>
class Function;

// A function that the library lacks is a fault only when it is called.
template <typename Result, typename... Arguments>
class Function<Result(Arguments...)> {
 public:
  Function(void* library, const char* name)
      : name_(name), pointer_(reinterpret_cast<Result (*)(Arguments...)>(findSymbol(library, name))) {}

  explicit operator bool() const { return pointer_ != nullptr; }
  Result operator()(Arguments... arguments) const {
    if (pointer_ == nullptr) failForSymbol(name_);
    const LibraryCall call(name_);
    return pointer_(arguments...);
  }

 private:
  const char* name_;
  Result (*pointer_)(Arguments...);
};

// Webots' `bool` is a char. What a pointer leads to lasts until the next step.
struct ControllerApi {
  // From WEBOTS_HOME, else from where Webots installs itself. Throws a WorldError.
  static ControllerApi load();

  void* library;

  Function<int()> init{library, "wb_robot_init"};
  Function<void()> cleanup{library, "wb_robot_cleanup"};
  Function<int(int)> step{library, "wb_robot_step"};
  Function<double()> time{library, "wb_robot_get_time"};
  Function<double()> basicTimeStep{library, "wb_robot_get_basic_time_step"};
  Function<char()> isSynchronised{library, "wb_robot_get_synchronization"};
  Function<char()> isSupervisor{library, "wb_robot_get_supervisor"};

  Function<Tag(const char*)> device{library, "wb_robot_get_device"};
  Function<int()> deviceCount{library, "wb_robot_get_number_of_devices"};
  Function<Tag(int)> deviceAt{library, "wb_robot_get_device_by_index"};
  Function<const char*(Tag)> deviceName{library, "wb_device_get_name"};
  Function<NodeType(Tag)> deviceType{library, "wb_device_get_node_type"};

  Function<void(Tag, double)> setPosition{library, "wb_motor_set_position"};
  Function<void(Tag, double)> setVelocity{library, "wb_motor_set_velocity"};
  Function<void(Tag, double)> setTorque{library, "wb_motor_set_torque"};
  Function<double(Tag)> maxVelocity{library, "wb_motor_get_max_velocity"};
  Function<void(Tag, int)> setLed{library, "wb_led_set"};

  Function<void(int)> enableBattery{library, "wb_robot_battery_sensor_enable"};
  Function<double()> battery{library, "wb_robot_battery_sensor_get_value"};
  Function<double(Tag)> position{library, "wb_position_sensor_get_value"};
  Function<double(Tag)> distance{library, "wb_distance_sensor_get_value"};
  Function<double(Tag)> light{library, "wb_light_sensor_get_value"};
  Function<double(Tag)> altitude{library, "wb_altimeter_get_value"};
  Function<int(Tag)> touchType{library, "wb_touch_sensor_get_type"};
  Function<double(Tag)> touch{library, "wb_touch_sensor_get_value"};
  Function<const double*(Tag)> touchVector{library, "wb_touch_sensor_get_values"};
  Function<const double*(Tag)> acceleration{library, "wb_accelerometer_get_values"};
  Function<const double*(Tag)> angularVelocity{library, "wb_gyro_get_values"};
  Function<const double*(Tag)> north{library, "wb_compass_get_values"};
  Function<const double*(Tag)> gps{library, "wb_gps_get_values"};
  Function<const double*(Tag)> rollPitchYaw{library, "wb_inertial_unit_get_roll_pitch_yaw"};
  Function<const double*(Tag)> quaternion{library, "wb_inertial_unit_get_quaternion"};  // x, y, z, w

  Function<const std::uint8_t*(Tag)> cameraImage{library, "wb_camera_get_image"};
  Function<int(Tag)> cameraWidth{library, "wb_camera_get_width"};
  Function<int(Tag)> cameraHeight{library, "wb_camera_get_height"};
  Function<const float*(Tag)> depthImage{library, "wb_range_finder_get_range_image"};
  Function<int(Tag)> depthWidth{library, "wb_range_finder_get_width"};
  Function<int(Tag)> depthHeight{library, "wb_range_finder_get_height"};

  Function<const float*(Tag)> lidarRanges{library, "wb_lidar_get_range_image"};
  Function<void(Tag)> enableLidarPoints{library, "wb_lidar_enable_point_cloud"};
  Function<const LidarPoint*(Tag)> lidarPoints{library, "wb_lidar_get_point_cloud"};
  Function<int(Tag)> lidarPointCount{library, "wb_lidar_get_number_of_points"};
  Function<int(Tag)> lidarResolution{library, "wb_lidar_get_horizontal_resolution"};
  Function<int(Tag)> lidarLayers{library, "wb_lidar_get_number_of_layers"};
  Function<double(Tag)> lidarFieldOfView{library, "wb_lidar_get_fov"};
  Function<double(Tag)> lidarMinRange{library, "wb_lidar_get_min_range"};
  Function<double(Tag)> lidarMaxRange{library, "wb_lidar_get_max_range"};

  Function<int(Tag)> radarTargetCount{library, "wb_radar_get_number_of_targets"};
  Function<const RadarTarget*(Tag)> radarTargets{library, "wb_radar_get_targets"};
  Function<const void*(Tag)> sound{library, "wb_microphone_get_sample_data"};
  Function<int(Tag)> soundSize{library, "wb_microphone_get_sample_size"};
  Function<void(Tag, const std::uint8_t*, int)> setSound{library, "wbr_microphone_set_buffer"};

  Function<void()> resetSimulation{library, "wb_supervisor_simulation_reset"};
  Function<SceneNode*(const char*)> nodeDefined{library, "wb_supervisor_node_get_from_def"};
  Function<NodeType(SceneNode*)> nodeType{library, "wb_supervisor_node_get_type"};
  Function<SceneField*(SceneNode*, const char*)> nodeField{library, "wb_supervisor_node_get_field"};
  Function<void(SceneNode*, const double*)> setNodeVelocity{library, "wb_supervisor_node_set_velocity"};
  Function<void(SceneNode*, double, int)> setJointPosition{library, "wb_supervisor_node_set_joint_position"};
  Function<void(SceneField*, const double*)> setVector{library, "wb_supervisor_field_set_sf_vec3f"};
  Function<void(SceneField*, const double*)> setRotation{library, "wb_supervisor_field_set_sf_rotation"};
};

}  // namespace arche::webots
