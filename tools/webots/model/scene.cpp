// Webots sets a joint and a free body by different calls, and takes a rotation as an axis and an angle. A keyframe's
// numbers are MuJoCo's, so that one model suits both plants.
#include "tools/webots/model/scene.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/maths.h"
#include "engine/base/text.h"
#include "tools/webots/robot/log.h"

namespace arche::webots {
namespace {

// An axis and an angle, from [w, x, y, z] of any length.
std::array<double, 4> rotationOf(const double* quaternion) {
  const double* axis = quaternion + 1;
  const double sine = std::sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
  if (sine > 0) return {axis[0] / sine, axis[1] / sine, axis[2] / sine, 2 * maths::atan2(sine, quaternion[0])};
  if (quaternion[0] == 0) throw WorldError("a quaternion cannot be all zeros; [1, 0, 0, 0] is no rotation");
  return {0, 0, 1, 0};
}

void setSolid(const ControllerApi& api, SceneNode* node, const JointSetting& setting) {
  SceneField* translation = api.nodeField(node, "translation");
  SceneField* rotation = api.nodeField(node, "rotation");
  if (translation == nullptr || rotation == nullptr) {
    throw WorldError(concat('`', setting.joint, "` is not a HingeJoint, a SliderJoint or a solid"));
  }
  std::vector<double> values = setting.values;
  if (setting.isVelocity) {
    if (values.size() != 3 && values.size() != 6) {
      throw WorldError("a solid's velocity is three linear rates, then optionally three angular ones");
    }
    values.resize(6);
    return api.setNodeVelocity(node, values.data());
  }
  if (values.size() != 3 && values.size() != 7) {
    throw WorldError("a solid's position is [x, y, z], then optionally a quaternion");
  }
  if (values.size() == 7) api.setRotation(rotation, rotationOf(&values[3]).data());
  api.setVector(translation, values.data());
}

}  // namespace

void resetWorld(Robot& robot) {
  if (robot.now() == 0) return;
  if (robot.api().isSupervisor() == 0) {
    return log(Level::Warn,
               concat("the world is already at ", timeText(robot.now()), ", and the run starts from there; ",
                      "give the Robot `supervisor TRUE` to have it reset for each run"));
  }
  robot.park();
  robot.api().resetSimulation();
  // It takes place at the end of a step.
  for (int tries = 0; tries < 3; ++tries) {
    if (robot.step() == Robot::Step::Rewound) return;
  }
  throw WorldError("Webots did not reset the world; reload it");
}

void applySetting(const Robot& robot, const JointSetting& setting) {
  const ControllerApi& api = robot.api();
  if (api.isSupervisor() == 0) throw WorldError("only a supervisor can move things; give the Robot `supervisor TRUE`");
  if (!std::ranges::all_of(setting.values, [](double value) { return std::isfinite(value); })) {
    throw WorldError("every number must be finite");
  }
  SceneNode* node = api.nodeDefined(setting.joint.c_str());
  if (node == nullptr) {
    throw WorldError(concat("the world has no such node; write `DEF ", setting.joint, "` before a joint or a solid"));
  }
  const NodeType type = api.nodeType(node);
  if (type != NodeType::HingeJoint && type != NodeType::SliderJoint) return setSolid(api, node, setting);
  if (setting.values.size() != 1) throw WorldError(concat("the joint `", setting.joint, "` takes one number"));
  if (!setting.isVelocity) return api.setJointPosition(node, setting.values[0], 1);
  if (setting.values[0] != 0) throw WorldError("Webots cannot set a joint's velocity; set its solid's");
}

}  // namespace arche::webots
