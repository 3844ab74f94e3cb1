// A system's `plant` block, compiled: which numbers of which ports stand for which of the plant's devices. It stands
// beside the Program and not in it, because only the plant's side reads it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/program/program.h"

namespace arche {

// One line of the block, for one message that has its field.
struct Binding {
  Index port = kNone;
  Index message = kNone;
  std::string field;  // `q1`, `rates.z` or `rates[2]`
  Index inPayload = 0;
  Index size = 1;  // an array or a record takes several numbers, in order
  std::string device;
  Index element = kNone;  // the first number taken from the device; kNone takes it whole
  std::string place;      // `file:line:column`
  std::string aspect;     // of a Webots device, as in `"elbow".position`; else empty
};

// `plant.JOINT.position` or `.velocity` in a keyframe.
struct JointSetting {
  std::string keyframe;
  std::string joint;
  bool isVelocity = false;
  std::vector<double> values;
  std::string place;
};

struct PlantBindings {
  bool isWebots = false;
  std::string file;   // the MJCF, from where the model's own path starts
  std::string place;  // of its name
  Time period = 0;    // 0: the plant's own step
  std::vector<Binding> sensors;
  std::vector<Binding> actuators;
  std::vector<JointSetting> joints;
};

// A number or a bool in a payload.
struct PayloadScalar {
  std::vector<std::variant<std::string_view, Index>> path;  // the keys and indices that lead to it
  Index type = kNone;
  Index inPayload = 0;
};

std::vector<PayloadScalar> scalarsOf(const Program& program, Index message);
// In the order of their first lines.
std::vector<Index> boundPorts(std::span<const Binding> bindings);
// Null for a number that is not bound.
const Binding* bindingOf(std::span<const Binding> bindings, Index port, Index message, Index inPayload);
// Null for a bool, which has neither noise nor a drive.
const DeviceNumber* findNumber(const PortMessage& listed, Index inPayload);

// These two write the forms that docs/plants.md describes.
void writeDevice(JsonWriter& json, const Binding& binding, Index inPayload);
void writeJoints(JsonWriter& json, std::span<const JointSetting> settings);

}  // namespace arche
