// The plant runs one period behind the model, since it needs all of a period's commands before it can step. Its
// readings then come in at the period's end, so neither side ever sees the other's future.
#include "engine/drive/core/lockstep.h"

#include <algorithm>

#include "engine/base/text.h"

namespace arche {

std::vector<Index> standInsOf(const Program& program, std::span<const Index> ports) {
  std::vector<bool> isStoodIn(program.parts.size());
  for (const Index port : ports) isStoodIn[program.ports[port].part] = true;
  std::vector<Index> parts;
  for (Index part = 1; part < program.parts.size(); ++part) {
    const Index parent = program.parts[part].parent;
    if (parent != 0 && isStoodIn[parent]) isStoodIn[part] = true;
    if (isStoodIn[part]) parts.push_back(part);
  }
  return parts;
}

std::string periodMismatch(const Port& port, Time period) {
  return concat("the plant's period is ", durationText(period), ", but ", port.path, " has a period of ",
                durationText(port.period), "; make it a multiple of the plant's");
}

Lockstep::Lockstep(const Program& program, Plant& plant, std::uint64_t seed, const std::string& keyframe)
    : program_(program), plant_(plant), opening_(plant.start(seed, keyframe)), readings_(std::move(opening_.readings)) {
  for (const Index sensor : opening_.sensors) {
    const Port& port = program.ports[sensor];
    if (port.period % opening_.period != 0) throw PlantFailure(periodMismatch(port, opening_.period));
  }
  std::ranges::sort(opening_.actuators);
}

std::vector<Index> Lockstep::standIns() const {
  std::vector<Index> ports = opening_.sensors;
  for (const Index port : opening_.actuators) ports.push_back(port);
  return standInsOf(program_, ports);
}

void Lockstep::stepPlant(Run& run) {
  std::vector<PlantCommand> commands = run.takePlantCommands();
  std::erase_if(commands, [this](const PlantCommand& command) {
    return !std::ranges::binary_search(opening_.actuators, command.port);
  });
  readings_ = plant_.step({nextTime_ - opening_.period, nextTime_, commands, run.values()});
  hasReadings_ = true;
}

std::vector<Input> Lockstep::takeReadings() {
  std::vector<Input> readings;
  for (ReadingInput& reading : std::exchange(readings_, {})) {
    const Time ownPeriod = program_.ports[reading.port].period;
    if (ownPeriod <= 0 || nextTime_ % ownPeriod == 0) readings.push_back({nextTime_, std::move(reading)});
  }
  hasReadings_ = false;
  nextTime_ = later(nextTime_, opening_.period);
  return readings;
}

}  // namespace arche
