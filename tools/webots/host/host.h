// Puts a Webots robot's components on Phoxal's bus, in place of their drivers.
#pragma once

#include <optional>
#include <vector>

#include "tools/webots/host/cadence.h"
#include "tools/webots/host/sensor.h"
#include "tools/webots/session/session.h"

namespace arche::webots {

class Host {
 public:
  enum class Commands : bool { Ignored, Admitted };

  // Binds each capability to its devices.
  Host(Robot& robot, const Manifest& manifest, BindingFaults& faults);

  // Serves every topic, and only then says that the drivers are Ready. The session must last while the world steps.
  void join(phoxal::SimulatorSession& session, Commands commands);

  // Applies the inputs, steps the world, then publishes the outputs and the clock.
  Robot::Step step();

 private:
  struct Output {
    Cadence cadence;
    Sensor sensor;
    std::optional<phoxal::Publisher> publisher;
  };

  struct Input {
    Capability capability;
    Motor* motor;
    phoxal::FixedSourceLease lease;
    std::optional<phoxal::SetpointReceiver> receiver;
    RecurringWarnings warnings;

    void admit(const phoxal::ReadyChanges& ready);
    std::optional<double> target();
    void warn(std::string_view topic, std::string_view more = "");
  };

  void requireRouter() const;
  void publish(bool wasRewound);

  Robot& robot_;
  std::vector<std::string> drivers_;
  std::vector<Output> outputs_;
  std::vector<Input> inputs_;
  phoxal::SimulatorSession* session_ = nullptr;
  std::optional<phoxal::ReadyEvents> driveEvents_;  // only while commands are admitted
  std::optional<phoxal::WorldTime> time_;
};

}  // namespace arche::webots
