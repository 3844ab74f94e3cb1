// Buses: the frames that wait for each channel, and the one that has it. The Transport says where a frame goes.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/run/scheduler.h"
#include "engine/run/storage.h"

namespace arche {

// A frame that has left its queue.
struct TakenFrame {
  Frame frame;
  Index channel = kNone;
  Index message = kNone;
  Time end = 0;
  std::span<const Slot> payload;  // it lasts until the next is taken
};

class Buses {
 public:
  Buses(const Executable& executable, RunState& state, Tracer& tracer, Storage& storage, Scheduler& scheduler)
      : program_(executable.program),
        map_(executable.platformMap),
        state_(state),
        tracer_(tracer),
        storage_(storage),
        scheduler_(scheduler) {}

  // `frame` says who sends it, and where to.
  void queue(Index channel, Frame frame, Index message, std::span<const Slot> values);
  // At the end of an instant: gives the channel to its next frame, if it is free and there is one.
  std::optional<TakenFrame> startNext(Index channel);
  // At a FrameEnd event.
  void endFrame(Index channel);
  // Takes out the frames that these parts have queued, and hands each to `lose`.
  void withdraw(std::span<const PartRange> parts, const std::function<void(const TakenFrame&)>& lose);

 private:
  [[nodiscard]] const Bus& busOf(Index channel) const {
    return program_.platform.buses[program_.platform.channels[channel].bus];
  }
  TakenFrame take(Index channel, const Frame& frame);
  void askToChoose(Index channel);

  const Program& program_;
  const PlatformMap& map_;
  RunState& state_;
  Tracer& tracer_;
  Storage& storage_;
  Scheduler& scheduler_;
  std::vector<Slot> payload_;
};

}  // namespace arche
