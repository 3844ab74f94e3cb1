// The run only says that a lane may have changed. This reads it, and ends the open stretch if it has.
#include "engine/replay/stretches.h"

#include "engine/base/text.h"

namespace arche {

std::vector<LaneTitle> laneTitles(const Program& program) {
  std::vector<LaneTitle> titles;
  if (!program.platform.isOn) return titles;
  for (const Cpu& cpu : program.platform.cpus) {
    const std::string name = cpu.owner == kNone ? cpu.name : concat("CPU of ", cpu.name);
    for (Index core = 0; core < cpu.cores; ++core)
      titles.push_back({LaneKind::Core, cpu.cores == 1 ? name : concat(name, " core ", core)});
  }
  for (const Thread& thread : program.threads) titles.push_back({LaneKind::Thread, thread.name});
  for (const Channel& channel : program.platform.channels) titles.push_back({LaneKind::Channel, channel.name});
  return titles;
}

StretchReader::StretchReader(const Run& run) : run_(run) {
  const Executable& executable = *run.executable();
  for (Index lane = 0; run.program().platform.isOn && lane < executable.platformMap.laneCount(); ++lane)
    open_.push_back({readLane(executable, run.state(), lane), run.now()});
}

void StretchReader::laneChanged(Index lane) {
  if (open_.empty()) return;
  const LaneState state = readLane(*run_.executable(), run_.state(), lane);
  if (state.status == open_[lane].state.status && state.occupant == open_[lane].state.occupant) return;
  cut(lane, [this](const Stretch& stretch) { onStretch(stretch); });
  open_[lane] = {state, run_.now()};
}

}  // namespace arche
