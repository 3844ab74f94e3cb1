// A world that runs beside the model, in lockstep with it: a physics engine, a robot simulator, or any process.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/drive/core/pose_track.h"
#include "engine/run/run.h"

namespace arche {

// The plant cannot go on. The text is a sentence about "the plant", for the user.
class PlantFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a plant says of itself when it starts.
struct PlantOpening {
  Time period = 0;
  std::vector<Index> sensors;          // the ports that it sends from
  std::vector<Index> actuators;        // the ports whose messages it takes
  std::vector<ReadingInput> readings;  // at time 0
};

struct PlantStep {
  Time from = 0;
  Time until = 0;
  std::span<const PlantCommand> commands;  // those that arrived from `from` to just before `until`, in order
  ValuePrinter values;                     // knows the strings in their payloads
};

// One plant serves one run, and is stopped by its destructor. Each call may throw a PlantFailure.
class Plant {
 public:
  Plant() = default;
  Plant(const Plant&) = delete;
  Plant& operator=(const Plant&) = delete;
  virtual ~Plant() = default;

  // `keyframe` is empty when there is none.
  virtual PlantOpening start(std::uint64_t seed, const std::string& keyframe) = 0;
  // Advances by one period, and gives the readings at its end.
  virtual std::vector<ReadingInput> step(const PlantStep& step) = 0;
  // Comes after the last step of a run that went well, for a fault that shows only as the plant stops.
  virtual void finish() {}
  // Null unless it has told of its joints.
  [[nodiscard]] virtual const PoseTrack* poses() const { return nullptr; }
};

}  // namespace arche
