// A plant's world: the MJCF with all that it names, as a page carries it to MuJoCo. web/mujoco/world.ts reads it.
#pragma once

#include <string>
#include <vector>

#include "engine/compile/model.h"
#include "engine/drive/core/pose_track.h"
#include "engine/program/plant_bindings.h"
#include "tools/host/mjcf.h"

namespace arche {

// The files of every MuJoCo plant in the model, less those that cannot be had.
std::vector<MjcfFile> readWorldsOf(const Model& model, const FileReader& read);

// Like `readMjcf`, but nothing is read from outside the package, since these files are passed on to others. The package
// is the innermost folder that holds both the model and the MJCF, or one round that which has an arche.json.
std::vector<MjcfFile> readWithinPackage(const std::string& model, const std::string& mjcf, const FileReader& read);

// JSON that holds no `<`. `poses` may be null. Throws a Refusal that starts with the place of a name that leads
// nowhere.
std::string writeWorld(const std::string& model, const PlantBindings& plant, const FileReader& read,
                       const PoseTrack* poses = nullptr);

}  // namespace arche
