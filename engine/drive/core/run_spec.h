// The one description of a run, shared by the command line, the page and batches. With its Program it decides the run
// completely, and it is plain data, so a run can be copied, changed a little and made again.
//
// The system, a keyframe and settings are the compiler's `Selection`. It turns them into a Program, or where only first
// values differ, into `startChanges` for a Program that other runs share.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/program/data_changes.h"
#include "engine/program/input.h"
#include "engine/program/mujoco_wiring.h"
#include "engine/program/scripted_chance.h"

namespace arche {

struct RunSpec {
  std::uint64_t seed = 1;
  Time end = 0;                 // it only says where to stop, so moving it changes nothing that happens
  std::vector<Input> inputs;    // in order of time
  bool isRecording = false;     // the inputs came from a plant or a test case, and the run takes no others
  std::vector<Index> standIns;  // the parts that do not run, because a plant's readings stand in for them
  DataChanges startChanges;
  std::shared_ptr<const ScriptedChance> chance;  // null leaves chance to the seed
  std::shared_ptr<const MujocoWiring> mujoco;    // null unless the built-in MuJoCo is the plant
};

// The run that the model itself asks for.
inline RunSpec defaultSpec(const Program& program) { return {.seed = program.seed, .end = program.duration}; }

}  // namespace arche
