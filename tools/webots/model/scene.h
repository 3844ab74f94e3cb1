// What only a supervisor may do to the world: reset it, and set a keyframe in it.
#pragma once

#include "engine/program/plant_bindings.h"
#include "tools/webots/robot/robot.h"

namespace arche::webots {

// Puts a world that has run back to its start. Both throw a WorldError.
void resetWorld(Robot& robot);
// `setting.joint` is the DEF name of a joint, or of a solid, which is placed as a free joint is.
void applySetting(const Robot& robot, const JointSetting& setting);

}  // namespace arche::webots
