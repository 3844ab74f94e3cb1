// MuJoCo itself, which is a WebAssembly module beside the engine: see wasm/mujoco_host.cpp. It keeps no state of a run.
// Each call is handed the whole state, so any number of runs and snapshots share one MuJoCo.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// What MuJoCo has to say of a call.
struct MujocoRemark {
  std::string text;  // empty when all is well
  bool isFailure = false;
};

// The MJCF with one request's devices found in it.
struct MujocoRig {
  Index handle = kNone;
  Time period = kSecond;
  Index steps = 1;        // in a period
  std::int64_t work = 0;  // of a period, in the units of `Run::advance`
};

struct MujocoOpening {
  MujocoRig rig;
  std::vector<double> state;
  std::vector<double> controls;  // of the request's actuators, as the MJCF's keyframe has them
  MujocoRemark remark;
};

struct MujocoPeriod {
  Index rig = kNone;
  Time from = 0;
  Index steps = 0;                   // with none, it only reads the sensors
  std::span<const double> controls;  // a row for the start of each step, and one for the end of the last
  std::string pushes;                // on bodies, as saved inputs; empty for none
};

class Mujoco {
 public:
  Mujoco() = default;
  Mujoco(const Mujoco&) = delete;
  Mujoco& operator=(const Mujoco&) = delete;
  virtual ~Mujoco() = default;

  virtual MujocoOpening open(const std::string& request) = 0;
  // Moves `state` on, unless it fails, and gives the exact value of each of the request's sensors.
  virtual MujocoRemark advance(const MujocoPeriod& period, std::span<double> state, std::span<double> sensed) = 0;
  // Why no push can reach this body, or nothing.
  virtual std::string bodyFault(const std::string& body) = 0;
};

// Null where there is none, as in a native program.
Mujoco*& builtInMujoco();

}  // namespace arche
