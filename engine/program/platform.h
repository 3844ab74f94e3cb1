// What a system runs on: CPUs, buses, memories and the faults that are planned for it. The tables are filled only when
// the platform is on, as under `archec run`. docs/platform.md says what they mean.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/basics.h"
#include "engine/base/model_terms.h"

namespace arche {

struct Program;

// A `wcet`. When it is a range, each use draws a time from it.
struct ExecutionTime {
  Time least = 0;
  Time most = 0;
  Index stream = kNone;  // in the data, for a range
};

enum class Policy : std::uint8_t { Priority, Cooperative, Edf };

struct Cpu {
  std::string name;
  Index owner = kNone;  // the part that has it to itself, for want of a declared one
  Policy policy = Policy::Priority;
  Index cores = 1;
  Time slice = kNever;
  Time switchTime = 0;
};

struct FunctionWcet {
  Index function = kNone;
  ExecutionTime time;
};

// A part whose bodies take time, and where they spend it.
struct TimedPart {
  Index part = kNone;
  Index cpu = kNone;
  std::vector<FunctionWcet> wcets;  // in order of function
};

enum class BusKind : std::uint8_t { Can, Uart, Spi, I2c, Ethernet };

// How one message crosses a bus.
struct FrameFormat {
  Index message = kNone;
  Index id = 0;
  bool isExtended = false;
  Index bytes = 0;
  bool hasStrings = false;  // whose bytes come on top, since only a send can tell how many they are
  bool hasLists = false;    // so `bytes` is what it takes when they are full
};

struct Bus {
  std::string name;
  BusKind kind = BusKind::Can;
  std::int64_t bitrate = 1;
  std::vector<FrameFormat> frames;  // in order of message
  Index place = kNone;
};

// What carries one frame at a time: a bus, or one direction of a UART. Those of a bus stand together.
struct Channel {
  std::string name;
  Index bus = kNone;
};

// The channels that a route's messages take, and its replies. kNone for a route that is on no bus.
struct Carriage {
  Index forward = kNone;
  Index back = kNone;
};

struct Memory {
  std::string name;
  std::int64_t size = 0;
  std::int64_t used = 0;
};

// A `fault` block. What it does is kept as names, and is checked as an input of those names would be (fault.h).
struct PlannedFault {
  std::string name;
  FaultKind kind = FaultKind::Crash;
  std::vector<std::string> targets;
  std::string value;      // JSON; empty when there is none
  bool drawsOne = false;  // of its targets, each time
  Time at = kNever;
  Time meanGap = 0;  // of one that comes again and again
  Time length = kNever;
  Index stream = kNone;  // in the data
};

struct Platform {
  bool isOn = false;
  // The model has something that only the platform simulates. Without that, it runs as it does with the platform off.
  bool exists = false;
  std::vector<Cpu> cpus;
  std::vector<TimedPart> timedParts;  // in order of part
  std::vector<Bus> buses;
  std::vector<Channel> channels;
  std::vector<Carriage> carriages;  // beside the routes, if there is a bus
  std::vector<Memory> memories;
  std::vector<PlannedFault> faults;
  std::vector<Index> statusNames;  // strings, in the order of Status

  [[nodiscard]] Carriage carriageOf(Index route) const { return carriages.empty() ? Carriage{} : carriages[route]; }
};

// What a thread, a core or a channel is doing.
enum class Status : std::uint8_t {
  Idle,
  Running,    // it has a core; or it is a core or a channel that is in use
  Preempted,  // it wants a core, and has none
  Blocked,    // its part is busy or frozen
  Waiting,    // its step is in a `wait`
  Switching,  // a core is changing to it; or it is that core
};
inline constexpr auto kStatusNames =
    std::to_array<std::string_view>({"idle", "running", "preempted", "blocked", "waiting", "switching"});

// The row of a bus's frames for a message, or kNone.
Index findFrame(const Bus& bus, Index message);
// How long a frame with so many bytes of payload occupies the bus.
Time frameTime(const Bus& bus, const FrameFormat& format, std::int64_t bytes);

// In bytes, with no padding and with a string as none. With a `value`, a list counts what it holds, else what it can.
std::int64_t packedSize(const Program& program, Index type, const Slot* value = nullptr);

}  // namespace arche
