// The model's side of the exchange with a plant: which parts it stands in for, and what crosses at each period.
#pragma once

#include "engine/drive/core/plant.h"

namespace arche {

// The owners of a plant's ports, and the parts inside them.
std::vector<Index> standInsOf(const Program& program, std::span<const Index> ports);
// What to say of a sensor's port whose own period is no multiple of the plant's.
std::string periodMismatch(const Port& port, Time period);

class Lockstep {
 public:
  // Starts the plant. This and `stepPlant` throw a PlantFailure.
  Lockstep(const Program& program, Plant& plant, std::uint64_t seed, const std::string& keyframe);

  [[nodiscard]] std::vector<Index> standIns() const;
  // The next multiple of the period whose readings have not been taken.
  [[nodiscard]] Time nextTime() const { return nextTime_; }
  [[nodiscard]] bool isPeriod(Time time) const { return time % opening_.period == 0; }
  // Whether the plant has reached `nextTime` already. It starts at 0, with readings.
  [[nodiscard]] bool hasReadings() const { return hasReadings_; }
  // Brings the plant to `nextTime`. The run must stand just before it.
  void stepPlant(Run& run);
  // The readings at `nextTime`, which then moves on by a period.
  std::vector<Input> takeReadings();

 private:
  const Program& program_;
  Plant& plant_;
  PlantOpening opening_;
  std::vector<ReadingInput> readings_;
  bool hasReadings_ = true;
  Time nextTime_ = 0;
};

}  // namespace arche
