// Threads, CPUs, buses and planned faults.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/program/fault.h"
#include "engine/program/verifier/rules.h"

namespace arche::verifier {
namespace {

bool isTime(Time time) { return time >= 0 && time <= kNever; }
// A period, a slice or a gap of 0 would come round for ever within one instant.
bool isPositiveTime(Time time) { return time > 0 && time <= kNever; }

bool isSound(const ExecutionTime& time, const EngineSlots& engineSlots) {
  return isTime(time.least) && isTime(time.most) && time.least <= time.most &&
         (time.least == time.most || isFreeToWrite(engineSlots, time.stream));
}

void checkCpus(const Program& program, const EngineSlots& engineSlots) {
  const Platform& platform = program.platform;
  Wide cores = 0;
  for (const Cpu& cpu : platform.cpus) {
    require(isRowOrNone(cpu.owner, program.parts) && cpu.policy <= Policy::Edf && cpu.cores > 0 &&
                cpu.cores <= limits::kCores && isPositiveTime(cpu.slice) && isTime(cpu.switchTime),
            "a CPU");
    cores += cpu.cores;
  }
  require(cores <= limits::kAllCores, "a CPU");
  Wide nextPart = 0;
  for (const TimedPart& timed : platform.timedParts) {
    require(timed.part >= nextPart && timed.part < program.parts.size() && timed.cpu < platform.cpus.size(),
            "a part's CPU");
    nextPart = Wide{timed.part} + 1;
    for (const FunctionWcet& wcet : timed.wcets) require(isSound(wcet.time, engineSlots), "a function's wcet");
  }
}

void checkThreads(const Program& program, const EngineSlots& engineSlots) {
  const std::vector<Cpu>& cpus = program.platform.cpus;
  for (const Thread& thread : program.threads) {
    require(isPositiveTime(thread.period) && isTime(thread.offset) && isPositiveTime(thread.deadline) &&
                thread.part < program.parts.size() && thread.function != kNone && thread.place < program.places.size(),
            "a thread");
    const bool isPlaced = std::ranges::binary_search(program.platform.timedParts, thread.part, {}, &TimedPart::part);
    require(isSound(thread.wcet, engineSlots) && isRowOrNone(thread.cpu, cpus) && (thread.cpu != kNone) == isPlaced &&
                (isPlaced || thread.wcet.most == 0) &&
                (thread.core == kNone || (isPlaced && thread.core < cpus[thread.cpu].cores)),
            "a thread's CPU");
  }
}

// Whatever may be sent on a route, in either direction, must have a frame on its bus.
void checkCarriage(const Program& program, const Route& route, const Carriage& carriage) {
  const Platform& platform = program.platform;
  if (carriage.forward == kNone && carriage.back == kNone) return;
  require(carriage.forward < platform.channels.size() && carriage.back < platform.channels.size(), "a route's bus");
  const Index bus = platform.channels[carriage.forward].bus;
  require(platform.channels[carriage.back].bus == bus, "a route's bus");
  for (const Index port : {route.from, route.to}) {
    for (const PortMessage& sent : program.definitionOf(port).sends)
      require(findFrame(platform.buses[bus], sent.message) != kNone, "a message's frame");
  }
}

void checkBuses(const Program& program) {
  const Platform& platform = program.platform;
  for (const Bus& bus : platform.buses) {
    require(bus.kind <= BusKind::Ethernet && bus.bitrate > 0 && bus.bitrate <= limits::kBitrate &&
                bus.place < program.places.size(),
            "a bus");
    for (const FrameFormat& frame : bus.frames) require(frame.message < program.messages.size(), "a frame");
  }
  for (const Channel& channel : platform.channels) require(channel.bus < platform.buses.size(), "a bus's channel");
  require(std::ranges::is_sorted(platform.channels, {}, &Channel::bus), "a bus's channel");
  require(platform.carriages.size() == (platform.buses.empty() ? 0 : program.routes.size()), "a route's bus");
  for (Index route = 0; route < platform.carriages.size(); ++route)
    checkCarriage(program, program.routes[route], platform.carriages[route]);
}

void checkFaults(const Program& program, const EngineSlots& engineSlots) {
  if (program.platform.faults.empty()) return;
  const Names names(program);
  for (const PlannedFault& fault : program.platform.faults) {
    require(fault.kind <= FaultKind::Heal && isTime(fault.at) && isTime(fault.meanGap) &&
                isPositiveTime(fault.length) && !fault.targets.empty() && isFreeToWrite(engineSlots, fault.stream),
            "a fault");
    try {
      choicesOf(program, names, fault);
    } catch (const Refusal&) {
      throw Violation{"a fault's target"};
    }
  }
}

}  // namespace

void checkPlatform(const Program& program, const EngineSlots& engineSlots) {
  const Platform& platform = program.platform;
  require(platform.exists ? platform.isOn : platform.cpus.empty() && platform.buses.empty() && platform.faults.empty(),
          "the platform");
  require(platform.statusNames.size() == (platform.isOn ? kStatusNames.size() : 0), "the platform");
  checkCpus(program, engineSlots);
  checkThreads(program, engineSlots);
  checkBuses(program);
  checkFaults(program, engineSlots);
}

}  // namespace arche::verifier
