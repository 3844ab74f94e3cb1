// A system's `plant` block, compiled: which numbers of which ports stand for which of the plant's devices. It stands
// beside the Program and not in it, because only the plant's side reads it, and a page has no plant.
#pragma once

#include <string>
#include <vector>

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
  std::string file;  // the MJCF, from where the model's own path starts
  Time period = 0;   // 0: the plant's own step
  std::vector<Binding> sensors;
  std::vector<Binding> actuators;
  std::vector<JointSetting> joints;
};

}  // namespace arche
