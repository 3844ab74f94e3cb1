// Arbitration. Only CAN frames have an id, so on any other bus the same order is that of age.
#include "engine/run/platform/buses.h"

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/program/sequences.h"

namespace arche {
namespace {

std::int64_t textBytes(const Program& program, const ValuePrinter& strings, Index type, const Slot* value) {
  std::int64_t bytes = type == kString ? std::ssize(strings.string(*value)) : 0;
  forEachInner(program, program.types[type], value,
               [&](Index inner, Index offset) { bytes += textBytes(program, strings, inner, value + offset); });
  return bytes;
}

bool goesAfter(const Frame& one, const Frame& other) {
  return std::pair(one.id, one.order) > std::pair(other.id, other.order);
}

}  // namespace

void Buses::queue(Index channel, Frame frame, Index message, std::span<const Slot> values) {
  const Bus& bus = busOf(channel);
  const Index part = program_.ports[frame.port].part;
  std::vector<Frame>& waiting = state_.platform.channels[channel].waiting;
  if (waiting.size() >= limits::kBacklog) {
    tracer_.endRun(part, bus.place,
                   concat("the bus ", bus.name, " is overloaded: its queue has outgrown its limit of ",
                          limits::kBacklog, " frames; send less, or raise its bitrate"));
  }
  frame.format = findFrame(bus, message);
  frame.id = bus.frames[frame.format].id;
  frame.order = ++state_.platform.lastOrder;
  frame.queued = state_.now;
  frame.payload = storage_.storePayload(part, values.data(), sizeOf(values));
  waiting.push_back(frame);
  std::ranges::push_heap(waiting, goesAfter);
  askToChoose(channel);
}

void Buses::askToChoose(Index channel) {
  ChannelState& line = state_.platform.channels[channel];
  if (line.busy.isBusy() || line.waiting.empty() || std::exchange(line.mustChoose, true)) return;
  state_.platform.channelsToChoose.push_back(channel);
  scheduler_.askForChoice();
}

// The payload leaves the heap, which may move while the frame's arrivals are posted.
TakenFrame Buses::take(Index channel, const Frame& frame) {
  const Index message = busOf(channel).frames[frame.format].message;
  const Index size = program_.messages[message].size;
  payload_.assign(state_.heap.at(frame.payload), state_.heap.at(frame.payload) + size);
  state_.heap.release(frame.payload, size);
  return {frame, channel, message, state_.now, payload_};
}

std::optional<TakenFrame> Buses::startNext(Index channel) {
  ChannelState& line = state_.platform.channels[channel];
  line.mustChoose = false;
  if (line.waiting.empty()) return std::nullopt;
  std::ranges::pop_heap(line.waiting, goesAfter);
  line.current = line.waiting.back();
  line.waiting.pop_back();
  line.busy.begin(state_.now);

  TakenFrame taken = take(channel, line.current);
  const FrameFormat& format = busOf(channel).frames[line.current.format];
  const Index type = program_.messages[taken.message].type;
  std::int64_t bytes = format.hasLists ? packedSize(program_, type, taken.payload.data()) : format.bytes;
  if (format.hasStrings) bytes += textBytes(program_, storage_.values(), type, taken.payload.data());
  taken.end = later(state_.now, frameTime(busOf(channel), format, bytes));
  scheduler_.schedule(taken.end, program_.ports[line.current.port].part, event::FrameEnd{channel});
  tracer_.laneChanged(map_.channelLane(channel));
  return taken;
}

void Buses::endFrame(Index channel) {
  ChannelState& line = state_.platform.channels[channel];
  line.busy.end(state_.now);
  Time& worst =
      state_.platform.worstFrames[map_.firstFrames[program_.platform.channels[channel].bus] + line.current.format];
  worst = std::max(worst, state_.now - line.current.queued);
  tracer_.laneChanged(map_.channelLane(channel));
  askToChoose(channel);
}

void Buses::withdraw(std::span<const PartRange> parts, const std::function<void(const TakenFrame&)>& lose) {
  for (Index channel = 0; channel < state_.platform.channels.size(); ++channel) {
    // Standard libraries lay a heap out differently, so the frames are lost in the order of their sending.
    std::vector<Frame>& waiting = state_.platform.channels[channel].waiting;
    std::map<std::int64_t, Frame> lost;
    std::erase_if(waiting, [&](const Frame& frame) {
      return isAmong(parts, program_.ports[frame.port].part) && lost.emplace(frame.order, frame).second;
    });
    for (const auto& [order, frame] : lost) lose(take(channel, frame));
    std::ranges::make_heap(waiting, goesAfter);
  }
}

}  // namespace arche
