// Messages on their way from port to port. Routes are found when compiling, so a send searches for nothing: it crosses
// each route's hops and schedules an Arrival. What ports themselves do, such as a sensor's noise, happens here too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/run/executable.h"
#include "engine/run/scheduler.h"
#include "engine/run/storage.h"

namespace arche {

// `listed` is the port's entry for the message, and `values` are its payload.
class Transport {
 public:
  Transport(const Executable& executable, RunState& state, Tracer& tracer, Storage& storage, Scheduler& scheduler)
      : executable_(executable),
        program_(executable.program),
        state_(state),
        tracer_(tracer),
        storage_(storage),
        scheduler_(scheduler) {}

  // From one of the part's ports to all its receivers.
  void send(Index part, Index port, const PortMessage& listed, const Slot* values);
  // As `send`, for a plant's reading, which has been measured already.
  void sendReading(Index part, Index port, const PortMessage& listed, const Slot* values);
  // Back the way that `trigger` came. Gives the problem, if there is one.
  std::optional<std::string> reply(event::Arrival trigger, Index message, const Slot* values);
  // From the user to a port, and on to any inner parts that it is linked to.
  void inject(Index port, Index message, const Slot* values);

  // Does what happens at the receiving port, which does not wait for the part to be free. A message for a part that a
  // plant stands in for is kept for the plant.
  void receive(const PartState& part, const event::Arrival& arrival);

 private:
  // A message that is being sent.
  struct Outgoing {
    Index from = kNone;  // a port; kNone for the user
    Index part = kNone;  // the sender
    Index message = kNone;
    std::span<const Slot> values;
  };

  void transmit(Index part, Index port, const PortMessage& listed, const Slot* values);
  void travel(const Outgoing& outgoing, Index route, bool isReply);
  bool crossHops(const Route& route, Time& delay);
  void post(Time time, Index part, event::Arrival arrival, std::span<const Slot> values);
  void dropForWantOfRoute(const Outgoing& outgoing);
  void keepForPlant(const event::Arrival& arrival, std::span<const Slot> values);
  void recordPassing(Index port, const PortMessage& listed, const Slot* values);
  const Slot* measure(Index port, const PortMessage& listed, const Slot* values);
  void drive(Index port, const PortMessage& listed, Slot* values);

  const Executable& executable_;
  const Program& program_;
  RunState& state_;
  Tracer& tracer_;
  Storage& storage_;
  Scheduler& scheduler_;
  std::vector<Slot> measured_;
};

}  // namespace arche
