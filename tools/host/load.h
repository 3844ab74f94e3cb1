// Compiles a model from disk, and tells standard error what the user should know of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/compile/whole_model.h"
#include "engine/drive/core/pose_track.h"

namespace arche {

struct LoadedModel {
  Model model;
  Program program;
  std::optional<PlantBindings> plant;
  std::vector<CheckedCase> cases;  // of the plans that concern this system
  std::vector<std::string> paths;  // of the files that were read
  ParamUses paramUses;
  std::shared_ptr<const MujocoWiring> mujoco;  // null unless the built-in MuJoCo is the plant
};

// `file` may be `-`, whose imports are then found from the working folder. Adds each file's path to `paths`.
Model openModel(const std::string& file, std::vector<std::string>& paths);
Model openModel(const std::string& file);

// Prints the diagnostics and what is not simulated. Gives nothing when the model is refused.
std::optional<LoadedModel> loadModel(const std::string& file, const Selection& selection, PlantIs plant);
// The same, for a model that has been read. `errors` gets the text of what keeps it from running.
std::optional<LoadedModel> loadModel(Model model, const Selection& selection, PlantIs plant, std::string& errors);

// What `writeWorld` gives. Throws a Refusal too for a system that has no MuJoCo plant.
std::string worldOf(const LoadedModel& loaded, const FileReader& read, const PoseTrack* poses = nullptr);
// The plant's bindings, or that Refusal.
const PlantBindings& mujocoPlantOf(const LoadedModel& loaded);

void printDiagnostics(const Instance& instance);
// `things` are rows of the Program's `unsimulated`.
void printUnsimulated(const Program& program, const std::vector<Index>& things);

}  // namespace arche
