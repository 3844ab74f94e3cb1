// Each step takes the motors' commands, steps Webots, publishes the sensors that are due, and ends with the clock.
// Whenever a motor's command is in doubt, the motor stops.
#include "tools/webots/host/host.h"

#include <cmath>

#include "engine/base/text.h"

namespace arche::webots {
namespace {

using phoxal::MotorCommand;
using Verdict = phoxal::FixedSourceLease::Verdict;

const std::string kDrive = "drive";
constexpr std::chrono::milliseconds kLongestSilence{150};

phoxal::Topic topicOf(const Capability& capability) {
  return {capability.instance, std::string(kindName(capability.kind)), capability.id};
}

std::string_view reasonFor(Verdict verdict) {
  switch (verdict) {
    case Verdict::WrongParticipant:
      return "a command is rejected, as only `drive` may send one";
    case Verdict::ReadyStateOverflow:
      return "a command is rejected, as too many `drive` processes came and went; restart the controller";
    case Verdict::SourceAbsent:
      return "a command is rejected, as no `drive` is Ready";
    case Verdict::SourceConflict:
      return "a command is rejected, as its sender is not the only `drive` that is Ready";
    case Verdict::StaleSequence:
      return "a command is rejected, as it is older than the last";
    case Verdict::Accepted:
      break;
  }
  return "";
}

MotorCommand::Kind commandFor(Motor::Mode mode) {
  if (mode == Motor::Mode::Position) return MotorCommand::Kind::Position;
  return mode == Motor::Mode::Velocity ? MotorCommand::Kind::Velocity : MotorCommand::Kind::Torque;
}

}  // namespace

Host::Host(Robot& robot, const Manifest& manifest, BindingFaults& faults) : robot_(robot), drivers_(manifest.drivers) {
  for (const std::string& name : manifest.skipped) {
    log(Level::Info, concat(name, ": an emergency stop is not simulated, and publishes nothing"));
  }
  for (const Capability& capability : manifest.capabilities) {
    faults.attempt(concat("the manifest's ", kindName(capability.kind), ' ', capability.name()), [&] {
      if (capability.kind == CapabilityKind::Motor) {
        inputs_.push_back({capability, &robot.motor(capability.name(), capability.command), {kDrive, kLongestSilence}});
        return;
      }
      Cadence cadence(robot.stepLength(), capability.publishHz, capability.samplingHz);
      cadence.restart(robot.now());
      outputs_.push_back({cadence, Sensor(robot, capability, cadence.devicePeriod())});
      log(Level::Debug, concat(capability.name(), ": sampled every ", durationText(cadence.devicePeriod()),
                               ", published every ", durationText(cadence.period())));
    });
  }
}

void Host::join(phoxal::SimulatorSession& session, Commands commands) {
  session_ = &session;
  for (Output& output : outputs_) {
    const Capability& capability = output.sensor.capability();
    const bool isState = capability.kind == CapabilityKind::Battery;
    output.publisher =
        isState ? session.statePublisher(topicOf(capability)) : session.samplePublisher(topicOf(capability));
  }
  if (commands == Commands::Admitted) {
    driveEvents_ = session.readyEvents(kDrive);
    for (Input& input : inputs_) input.receiver = session.setpointReceiver(topicOf(input.capability));
  }
  time_ = session.takeWorldTime();
  for (const std::string& driver : drivers_) session.present(driver);
  log(Level::Info, concat("joined execution ", session.execution().text(), " with ", inputs_.size(), " motors and ",
                          outputs_.size(), " sensors, in steps of ", durationText(robot_.stepLength())));
}

Robot::Step Host::step() {
  requireRouter();
  if (driveEvents_) {
    const phoxal::ReadyChanges ready = driveEvents_->take();
    for (Input& input : inputs_) {
      input.admit(ready);
      input.motor->target = input.target();
    }
  }
  const Robot::Step step = robot_.step();
  if (step != Robot::Step::Ended) publish(step == Robot::Step::Rewound);
  return step;
}

void Host::requireRouter() const {
  if (session_->isConnected()) return;
  throw WorldError(concat("at ", timeText(robot_.now()), ", the router of execution ", session_->execution().text(),
                          " was lost; start the supervisor again, then this controller"));
}

void Host::publish(bool wasRewound) {
  const Time now = robot_.now();
  if (wasRewound) {
    log(Level::Info, concat("the world went back to ", timeText(now), ", which starts a new timeline"));
    time_->replaceTimeline();
    for (Output& output : outputs_) {
      output.cadence.restart(now);
      output.sensor.forget();
    }
  }
  const phoxal::StepToken token = time_->completedStep(now);
  for (Output& output : outputs_) {
    if (!output.cadence.takeTurn(now)) continue;
    if (const std::optional<std::string> payload = output.sensor.read()) output.publisher->publish(token, *payload);
  }
  time_->publishClock(token);
}

void Host::Input::admit(const phoxal::ReadyChanges& ready) {
  const auto isDriving = [this] { return lease.held() && lease.held()->kind != MotorCommand::Kind::Stop; };
  const bool wasDriving = isDriving();
  lease.follow(ready);
  if (wasDriving && !isDriving()) warn("stopped, as its `drive` is no longer the only one that is Ready");

  const phoxal::PendingSetpoints pending = receiver->take();
  if (!pending.lastDiscarded.empty()) warn("a command cannot be decoded, and is discarded: ", pending.lastDiscarded);
  if (pending.isShut) warn("it takes no more commands, as more than 16 processes sent them; restart the controller");
  for (const phoxal::Setpoint& setpoint : pending.setpoints) {
    const Verdict verdict = lease.offer(setpoint);
    if (verdict == Verdict::Accepted) continue;
    const phoxal::Source& source = setpoint.source;
    warn(reasonFor(verdict), concat(" (from ", source.participant.value_or("an external client"), ", producer ",
                                    source.producer.text(), ')'));
  }

  const bool couldExpire = isDriving();
  lease.expire(phoxal::hostTime());
  if (couldExpire && !isDriving()) warn("stopped, as `drive` has been silent for 150 ms");
}

std::optional<double> Host::Input::target() {
  const std::optional<MotorCommand> command = lease.held();
  if (!command || command->kind == MotorCommand::Kind::Stop) return std::nullopt;
  if (const MotorCommand::Kind taken = commandFor(capability.command); command->kind != taken) {
    warn("stopped, as the manifest has it take ", concat(nameOf(taken), " and `drive` sends ", nameOf(command->kind)));
    return std::nullopt;
  }
  const double value = command->value / capability.gearRatio;
  if (std::isfinite(value)) return value;
  warn("stopped, as its command over its gear ratio is not finite");
  return std::nullopt;
}

void Host::Input::warn(std::string_view topic, std::string_view more) {
  warnings.warn(topic, concat(capability.name(), ": ", topic, more));
}

}  // namespace arche::webots
