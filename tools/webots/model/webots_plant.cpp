// A period may span several of Webots' steps. Commands are applied at the step in which they arrive, and sensors are
// read once, at the period's end.
#include "tools/webots/model/webots_plant.h"

#include <algorithm>
#include <cmath>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/vm/sensing.h"
#include "tools/webots/model/scene.h"

namespace arche::webots {
namespace {

void listSlotTypes(const Program& program, Index index, std::vector<Index>& types) {
  const Type& type = program.types[index];
  if (type.isScalar()) return types.push_back(index);
  for (const Field& field : type.fields) listSlotTypes(program, field.type, types);
  for (Index i = 0; i < type.length; ++i) listSlotTypes(program, type.element, types);
}

void requireWholeSteps(const Robot& robot, const std::string& whose, Time period) {
  if (period % robot.stepLength() == 0) return;
  throw WorldError(concat(whose, " period is ", durationText(period), "; make it a multiple of the world's ",
                          "basicTimeStep, ", durationText(robot.stepLength())));
}

void requireLockstep(const Robot& robot) {
  const double basicStep = robot.api().basicTimeStep();
  if (std::abs(std::remainder(static_cast<double>(robot.stepLength()) / kMillisecond, basicStep)) > 1e-9) {
    throw WorldError(concat("the world's basicTimeStep is ", basicStep, " ms; make it a whole number"));
  }
  if (robot.api().isSynchronised && robot.api().isSynchronised() == 0) {
    throw WorldError("the world would not wait for the model; give the Robot `synchronization TRUE`");
  }
}

}  // namespace

WebotsPlant::WebotsPlant(Robot& robot, const Program& program, const PlantBindings& bindings, Stepper stepper,
                         BindingFaults& faults)
    : robot_(robot),
      program_(program),
      bindings_(bindings),
      stepper_(std::move(stepper)),
      period_(bindings.period > 0 ? bindings.period : robot.stepLength()) {
  for (const Binding& binding : bindings.actuators) faults.attempt(binding.place, [&] { bindOutput(binding); });
  faults.attempt(program.system, [&] {
    requireLockstep(robot);
    requireWholeSteps(robot, "the plant's", period_);
    for (const Binding& binding : bindings.sensors) faults.attempt(binding.place, [&] { bindSensedField(binding); });
  });
}

void WebotsPlant::bindSensedField(const Binding& binding) {
  const Port& port = program_.ports[binding.port];
  requireWholeSteps(robot_, port.path + "'s", port.period);
  NumberSource source = bindSensor(robot_, binding, port.period > 0 ? port.period : period_);
  auto message = std::ranges::find_if(messages_, [&](const SensedMessage& other) {
    return other.port == binding.port && other.portMessage.message == binding.message;
  });
  if (message == messages_.end()) {
    message = messages_.insert(
        message, {binding.port, *findPortMessage(program_.definitionOf(binding.port).sends, binding.message)});
    listSlotTypes(program_, program_.messages[binding.message].type, message->types);
    for (DeviceNumber& number : message->portMessage.numbers) number.type = kFloat64;
  }
  message->fields.push_back({&binding, std::move(source)});
}

void WebotsPlant::bindOutput(const Binding& binding) {
  for (const Output& output : outputs_) {
    if (output.binding->device != binding.device) continue;
    if (output.binding->port == binding.port && output.binding->field == binding.field) return;
    throw WorldError(concat('`', binding.device, "` is already driven, at ", output.binding->place, "; keep one"));
  }
  outputs_.push_back({&binding, bindActuator(robot_, binding)});
}

// Null for a bool.
const DeviceNumber* WebotsPlant::numberOf(const Binding& actuator) const {
  const PortMessage* listed = findPortMessage(program_.definitionOf(actuator.port).receives, actuator.message);
  return findNumber(*listed, actuator.inPayload);
}

PlantOpening WebotsPlant::start(std::uint64_t seed, const std::string& keyframe) {
  lastStep_ = Robot::Step::Advanced;
  data_ = program_.data;
  for (const Stream& stream : program_.streams) data_[stream.slot] = random::seededStream(seed, stream.key);
  for (Output& output : outputs_) {
    const DeviceNumber* number = numberOf(*output.binding);
    output.drive =
        number == nullptr ? Drive() : Drive::load(&data_[program_.ports[output.binding->port].data + number->inPort]);
  }
  for (const JointSetting& setting : bindings_.joints) {
    try {
      if (setting.keyframe == keyframe) applySetting(robot_, setting);
    } catch (const WorldError& error) {
      throw PlantFailure(concat("the plant cannot take the keyframe: ", setting.place, ": ", error.what()));
    }
  }
  // Webots has a sensor's first sample a period after this, so there are no readings at 0.
  robot_.restartSampling();
  return {period_, boundPorts(bindings_.sensors), boundPorts(bindings_.actuators)};
}

std::vector<ReadingInput> WebotsPlant::step(const PlantStep& step) {
  auto command = step.commands.begin();
  for (Time time = step.from; time < step.until; time += robot_.stepLength()) {
    for (; command != step.commands.end() && command->arrival <= time; ++command) follow(*command);
    driveOutputs(time);
    lastStep_ = stepper_();
    if (lastStep_ == Robot::Step::Ended) throw PlantFailure("Webots ended the controller");
    if (lastStep_ == Robot::Step::Rewound) throw PlantFailure("the world was reset in the middle of the run");
  }
  for (; command != step.commands.end(); ++command) follow(*command);
  return readings(step.until);
}

void WebotsPlant::follow(const PlantCommand& command) {
  std::vector<Slot> payload = command.payload;
  for (const Binding& binding : bindings_.actuators) {
    if (binding.port != command.port || binding.message != command.message) continue;
    const auto output =
        std::ranges::find_if(outputs_, [&](const Output& o) { return o.binding->device == binding.device; });
    const DeviceNumber* number = numberOf(binding);
    output->drive.follow(number == nullptr ? static_cast<double>(payload[binding.inPayload])
                                           : clampCommand(program_, *number, payload.data()),
                         command.arrival);
  }
}

void WebotsPlant::driveOutputs(Time time) const {
  for (const Output& output : outputs_) {
    const double value = output.drive.outputAt(time);
    if (!std::isfinite(value)) {
      throw PlantFailure(concat("the plant cannot drive `", output.binding->device, "` with ", value, ", from ",
                                program_.ports[output.binding->port].path, '.', output.binding->field));
    }
    output.sink(value);
  }
}

std::vector<ReadingInput> WebotsPlant::readings(Time time) {
  std::vector<ReadingInput> readings;
  for (const SensedMessage& message : messages_) {
    const Time ownPeriod = program_.ports[message.port].period;
    if (ownPeriod > 0 && time % ownPeriod != 0) continue;
    if (std::optional<ReadingInput> reading = measure(message)) readings.push_back(std::move(*reading));
  }
  return readings;
}

std::optional<ReadingInput> WebotsPlant::measure(const SensedMessage& message) {
  // A message is sent only when Webots has a sample of every number in it.
  std::vector<double> exact(message.types.size());
  for (const auto& [binding, source] : message.fields) {
    if (!robot_.hasSample(source.device)) return std::nullopt;
    source.read(std::span(exact).subspan(binding->inPayload, binding->size));
  }
  if (std::ranges::any_of(exact, [](double value) { return std::isnan(value); })) return std::nullopt;

  // Noise and resolution are applied to floats, and only then is each number fitted to its own type.
  ReadingInput reading{{message.port, message.portMessage.message}};
  std::vector<Slot>& slots = reading.payload.slots;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    slots.push_back(message.types[i] == kBool ? Slot{exact[i] != 0} : floatSlot(exact[i]));
  }
  measurePayload(program_, message.portMessage, program_.definitionOf(message.port),
                 &data_[program_.ports[message.port].data], slots.data());
  for (const DeviceNumber& number : message.portMessage.numbers) {
    Slot& slot = slots[number.inPayload];
    slot = nearestAllowed(program_.types[message.types[number.inPayload]], number.range, asFloat(slot));
  }
  return reading;
}

PlantBindings webotsBindings(const Program& program, const std::optional<PlantBindings>& bindings) {
  if (bindings && bindings->isWebots) return *bindings;
  throw Refusal(concat("the system ", program.system, " has no `plant webots { … }` block to bind it to the robot's ",
                       "devices; add one, or choose another system with --system"));
}

}  // namespace arche::webots
