// Messages on their way from port to port. Routes are found when compiling, so a send searches for nothing: it crosses
// each route's hops and schedules an Arrival. What ports themselves do, such as a sensor's noise, happens here too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/run/executable.h"
#include "engine/run/platform/buses.h"
#include "engine/run/scheduler.h"
#include "engine/run/storage.h"

namespace arche {

// `listed` is the port's entry for the message, and `values` are its payload.
class Transport {
 public:
  Transport(const Executable& executable, RunState& state, Tracer& tracer, Storage& storage, Scheduler& scheduler,
            Buses& buses)
      : executable_(executable),
        program_(executable.program),
        state_(state),
        tracer_(tracer),
        storage_(storage),
        scheduler_(scheduler),
        buses_(buses),
        outlets_(executable.outlets.data()) {}

  // From a port to all its receivers, by the number of the outlet or by what that stands for.
  void send(Index outlet, const Slot* values);
  void send(Index port, const PortMessage& listed, const Slot* values, Index ticket = 0);
  // As `send`, for a plant's reading, which has been measured already.
  void sendReading(Index port, const PortMessage& listed, const Slot* values);
  // Back the way that `trigger` came. Gives the problem, if there is one.
  std::optional<std::string> reply(event::Arrival trigger, Index message, const Slot* values);
  // From the user to a port, and on to any inner parts that it is linked to.
  void inject(Index port, Index message, const Slot* values);

  // Does what happens at the receiving port: it keeps the message for plots, and an actuator takes its command.
  void receive(const PartState& part, const event::Arrival& arrival, const Inlet& inlet);
  // For a part that a plant stands in for. It releases the payload. A message that the port does not list is dropped.
  void handToPlant(const PartState& part, const event::Arrival& arrival, const Inlet& inlet);
  // Drops a message that a fault keeps from arriving, and says whether it did. It releases the payload.
  bool dropAtFault(const PartState& part, const event::Arrival& arrival, const Inlet& inlet);
  // Sets one field of an actuator's command, as a message would. It does nothing at a sensor.
  void command(Index port, const Probe& field, Slot value);

  // At the end of an instant: each free channel takes its next frame.
  void startFrames();
  void loseQueuedFrames(std::span<const PartRange> senders);

 private:
  // Who sends a message along a route: its sender, its receiver in reply, or the user from outside.
  enum class Way : std::uint8_t { Forward, Back, FromUser };

  // One message on one route.
  struct Journey {
    Index route = kNone;
    Way way = Way::Forward;
    Index message = kNone;
    std::span<const Slot> values;
    const TakenFrame* frame = nullptr;  // if it goes by bus
    Index ticket = 0;
  };

  void transmit(Index port, const PortMessage& listed, const Slot* values, Index ticket = 0);
  [[nodiscard]] Index channelOf(Index route, Way way) const;
  template <typename Visit>
  void forEachJourney(const TakenFrame& taken, Visit visit) const;
  void travel(const Journey& journey);
  LinkOutcome cross(Index link);
  void crossHops(const Journey& journey, const Destination& to, std::span<const Index> hops, Time arrival);
  void post(const Destination& to, Way way, Time arrival, std::span<const Slot> values,
            const TakenFrame* frame = nullptr, Index ticket = 0);
  void traceSend(const Destination& to, Way way, Time arrival, std::span<const Slot> values, const TakenFrame* frame);
  void traceDrop(const Destination& to, Way way, Time arrival, std::span<const Slot> values, trace::DropCause cause);
  [[nodiscard]] std::pair<Index, trace::Message> recordOf(const Destination& to, Way way, Time arrival,
                                                          std::span<const Slot> values) const;
  void dropForWantOfRoute(Index port, const PortMessage& listed, const Slot* values);
  void recordPassing(Index port, const PortMessage& listed, const Slot* values);
  void recordPassing(Index at, std::span<const Slot> values);
  const Slot* measure(Index port, const PortMessage& listed, const Slot* values);
  const Slot* withStuckFields(Index port, const PortMessage& listed, const Slot* values);
  void drive(Index port, const DeviceNumber& number, Slot* values);
  void drive(Index port, const PortMessage& listed, Slot* values);

  const Executable& executable_;
  const Program& program_;
  RunState& state_;
  Tracer tracer_;
  Storage storage_;
  Scheduler scheduler_;
  Buses& buses_;
  const Outlet* outlets_;
  std::vector<Slot> measured_;
  std::vector<Index> channels_;
};

}  // namespace arche
