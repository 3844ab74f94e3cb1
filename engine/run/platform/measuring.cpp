// Nothing is kept for a reader's sake: a status follows from the activity and the part.
#include "engine/run/platform/measuring.h"

#include "engine/base/text.h"

namespace arche {
namespace {

template <typename Units>
double loadOf(const Units& units, Index first, Index end, Time now) {
  double busy = 0;
  for (Index i = first; i < end; ++i) busy += static_cast<double>(units[i].busy.until(now));
  return busy == 0 ? 0 : busy / (static_cast<double>(now) * (end - first));
}

Status statusOfThread(const Program& program, const RunState& state, Index thread) {
  if (!state.threads[thread].isUnfinished) return Status::Idle;
  const PartState& part = state.parts[program.threads[thread].part];
  if (part.health != Health::Up) return Status::Blocked;
  if (part.takesTime && state.platform.activities[thread].isReady)
    return state.platform.activities[thread].core == kNone ? Status::Preempted : Status::Running;
  const auto* step = part.isBusy() ? state.events[part.job.event].as<event::ThreadStep>() : nullptr;
  const bool isAtLock = part.component->awaits && state.pendingOf(part).isBlocking(TaskKind::Main);
  return step != nullptr && step->thread == thread && !isAtLock ? Status::Waiting : Status::Blocked;
}

LaneState readCore(const PlatformMap& map, const RunState& state, const CoreState& core) {
  if (core.activity == kNone) return {};
  const PartState& part = state.parts[map.activities[core.activity].part];
  Occupant occupant{.part = part.index, .isMain = map.taskOf(core.activity) == TaskKind::Main};
  if (core.activity < map.threadCount) {
    occupant.thread = core.activity;
  } else if (!occupant.isMain && part.isBusy() && state.events[part.job.event].as<event::Arrival>() != nullptr) {
    occupant.message = part.job.inlet->message;
  }
  return {Status::Running, occupant, core.countsFrom};
}

}  // namespace

// Several of a port's messages may have a field of the probe's name. The one that passed last is read.
Reading readField(const RunState& state, const Probe& probe) {
  const std::vector<Slot>& data = state.data;
  Reading reading{probe.type, data.data() + probe.slot};
  Slot latest = 0;
  for (const Probe::Carrier& carrier : probe.carriers) {
    if (data[carrier.stamp] <= latest) continue;
    latest = data[carrier.stamp];
    reading = {carrier.type, data.data() + carrier.slot};
  }
  return reading;
}

Slot readMeasure(const Executable& executable, const RunState& state, const Measure& measure) {
  const Program& program = executable.program;
  const PlatformMap& map = executable.platformMap;
  const Index row = measure.row;
  switch (measure.kind) {
    case Measure::Kind::Up:
      return state.parts[row].health == Health::Crashed ? 0 : 1;
    case Measure::Kind::ThreadStatus:
      return program.platform.statusNames[static_cast<std::size_t>(statusOfThread(program, state, row))];
    case Measure::Kind::Response:
      return state.threads[row].response;
    case Measure::Kind::WorstResponse:
      return state.threads[row].worst;
    case Measure::Kind::Misses:
      return state.threads[row].misses;
    case Measure::Kind::Skipped:
      return state.threads[row].skipped;
    case Measure::Kind::CpuLoad:
      return floatSlot(loadOf(state.platform.cores, map.firstCores[row], map.firstCores[row + 1], state.now));
    case Measure::Kind::BusLoad:
      return floatSlot(loadOf(state.platform.channels, map.firstChannels[row], map.firstChannels[row + 1], state.now));
    case Measure::Kind::Statistic:
    case Measure::Kind::TimeAverage:
      return state.tallyOf(row, measure.frame).read(measure.figure, state.now);
    case Measure::Kind::WorstFrame:
      return state.platform.worstFrames[map.firstFrames[row] + measure.frame];
    default:
      return program.platform.memories[row].used;
  }
}

double loadOfChannel(const RunState& state, Index channel) {
  return loadOf(state.platform.channels, channel, channel + 1, state.now);
}

LaneState readLane(const Executable& executable, const RunState& state, Index lane) {
  const Program& program = executable.program;
  const PlatformMap& map = executable.platformMap;
  if (lane < map.threadLane(0)) return readCore(map, state, state.platform.cores[lane]);
  if (lane < map.channelLane(0)) {
    const Index thread = lane - map.threadLane(0);
    const Status status = statusOfThread(program, state, thread);
    if (status != Status::Running) return {status};
    return {status, {}, state.platform.cores[state.platform.activities[thread].core].countsFrom};
  }
  const Index channel = lane - map.channelLane(0);
  const ChannelState& line = state.platform.channels[channel];
  if (!line.busy.isBusy()) return {};
  const Bus& bus = program.platform.buses[program.platform.channels[channel].bus];
  return {Status::Running, {kNone, program.ports[line.current.port].part, bus.frames[line.current.format].message}};
}

std::string nameOf(const Program& program, const Occupant& occupant) {
  if (occupant.thread != kNone) return program.threads[occupant.thread].name;
  if (occupant.part == kNone) return "";
  const std::string& path = program.parts[occupant.part].path;
  if (occupant.message != kNone) return concat(path, ' ', program.messages[occupant.message].name);
  return occupant.isMain ? joinPath(path, "main") : path;
}

}  // namespace arche
