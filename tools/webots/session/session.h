// A simulator's place in one Phoxal execution: the whole of what a world's adapter needs. docs/webots.md shows its use.
// Failures are SessionErrors. Publishers, receivers and the world's time may each move to another thread.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tools/webots/session/lease.h"
#include "tools/webots/session/transport.h"

namespace arche::phoxal {

class Connection;

// One capability of one component instance, such as {"left_wheel", "encoder", "encoder"}.
struct Topic {
  std::string instance;
  std::string kind;
  std::string capability;
};

// Proof that the world has advanced, which stamps all that the advance produced.
class StepToken {
 public:
  [[nodiscard]] std::uint64_t timeline() const { return timeline_; }
  [[nodiscard]] std::uint64_t nanoseconds() const { return nanoseconds_; }
  // From 1 on each timeline.
  [[nodiscard]] std::uint64_t step() const { return step_; }
  bool operator==(const StepToken&) const = default;

 private:
  friend class WorldTime;
  StepToken(std::uint64_t timeline, std::uint64_t nanoseconds, std::uint64_t step)
      : timeline_(timeline), nanoseconds_(nanoseconds), step_(step) {}

  std::uint64_t timeline_;
  std::uint64_t nanoseconds_;
  std::uint64_t step_;
};

// Whoever has seen a step's clock has seen its outputs: a token serves only from `completedStep` to `publishClock`.
class WorldTime {
 public:
  WorldTime(WorldTime&&) = default;
  WorldTime& operator=(WorldTime&&) = default;

  StepToken completedStep(std::uint64_t nanoseconds);
  void publishClock(const StepToken& token);
  // After a rewind or a reset, before that step's token is minted.
  void replaceTimeline();
  [[nodiscard]] std::uint64_t timeline() const { return timeline_; }

 private:
  friend class SimulatorSession;
  explicit WorldTime(std::shared_ptr<Connection> connection);

  std::shared_ptr<Connection> connection_;
  std::uint64_t timeline_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t clocks_ = 0;  // on all timelines
};

class Publisher {
 public:
  // `payload` is MessagePack, as a Packer writes it. Congestion may drop it.
  void publish(const StepToken& token, std::string_view payload);

 private:
  friend class SimulatorSession;
  Publisher(std::shared_ptr<Connection> connection, std::string key)
      : connection_(std::move(connection)), key_(std::move(key)) {}

  std::shared_ptr<Connection> connection_;
  std::string key_;
};

// What has arrived since it was last taken.
template <typename Contents>
class Inbox {
 public:
  Contents take();

 private:
  friend class SimulatorSession;
  struct Shared;

  std::shared_ptr<Shared> shared_;
  Transport::Subscription subscription_;
};

// Admission is left to a FixedSourceLease. Each producer has its own place, so that none can displace another's.
struct PendingSetpoints {
  std::vector<Setpoint> setpoints;  // each producer's last, in the order that they first came
  std::string lastDiscarded;        // why a message could not be read; else empty
  bool isShut = false;              // for good, by more than kMostProducers at once
};

using SetpointReceiver = Inbox<PendingSetpoints>;
using ReadyEvents = Inbox<ReadyChanges>;

class SimulatorSession {
 public:
  // The executions at an endpoint. A router's id is its execution's.
  static std::vector<Id> probe(const std::string& endpoint);
  // Joins the only execution there. `label` tells readers who sent a message, and grants nothing.
  static SimulatorSession connect(const std::string& endpoint, const std::string& label);
  // For tests: an execution of its own, which nothing outside the process can reach.
  static SimulatorSession inProcess(const std::string& label);

  SimulatorSession(SimulatorSession&&) = default;
  SimulatorSession& operator=(SimulatorSession&&) = delete;
  // Closes, with no report.
  ~SimulatorSession();

  [[nodiscard]] const Id& execution() const;
  // False while the execution's router is out of reach. Zenoh would go on taking messages, and lose them.
  [[nodiscard]] bool isConnected() const;
  // Where a test plays the rest of the robot. Only an in-process session gives it.
  Transport& inProcessBus();

  Publisher samplePublisher(const Topic& topic);
  Publisher statePublisher(const Topic& topic);
  SetpointReceiver setpointReceiver(const Topic& topic);
  ReadyEvents readyEvents(const std::string& participant);
  // Stands in for a driver until the close. It promises that the driver's topics are served, so bind them first.
  void present(const std::string& participant);
  // Only once.
  WorldTime takeWorldTime();

  // Waits for the router to catch up. Then drops presence, the world's time and the transport, and gives what went
  // wrong. Park the world first.
  std::vector<std::string> close();

 private:
  explicit SimulatorSession(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {}

  std::shared_ptr<Connection> connection_;
  bool isTimeTaken_ = false;
  bool isClosed_ = false;
};

}  // namespace arche::phoxal
