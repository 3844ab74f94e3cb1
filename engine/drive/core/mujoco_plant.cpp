// It keeps to the order of things in tools/mujoco/plant_bridge.py, so a model sees the same plant in either.
#include "engine/drive/core/mujoco_plant.h"

#include <algorithm>
#include <utility>

#include "engine/drive/core/lockstep.h"
#include "engine/program/plant_bindings.h"
#include "engine/program/saved_inputs.h"
#include "engine/program/values.h"
#include "engine/vm/sensing.h"

namespace arche {
namespace {

const PortMessage& listingOf(const Program& program, const BoundNumber& bound) {
  const PortDefinition& port = program.definitionOf(bound.port);
  return *findPortMessage(port.isInput ? port.receives : port.sends, bound.message);
}

// Null for a bool.
const DeviceNumber* responseOf(const Program& program, const BoundNumber& bound) {
  return findNumber(listingOf(program, bound), bound.inPayload);
}

}  // namespace

Mujoco*& builtInMujoco() {
  static Mujoco* mujoco = nullptr;
  return mujoco;
}

std::vector<Index> standInsOf(const Program& program, const RunSpec& spec) {
  if (!spec.mujoco) return spec.standIns;
  std::vector<Index> ports;
  for (const auto* numbers : {&spec.mujoco->sensors, &spec.mujoco->actuators}) {
    for (const BoundNumber& number : *numbers) ports.push_back(number.port);
  }
  return standInsOf(program, ports);
}

MujocoPlant::MujocoPlant(std::shared_ptr<const MujocoWiring> wiring, const Run& run) : wiring_(std::move(wiring)) {
  if (builtInMujoco() == nullptr) throw Refusal("this program has no MuJoCo of its own");
  MujocoOpening opening = builtInMujoco()->open(wiring_->request);
  rig_ = opening.rig;
  opening_ = std::move(opening.remark);
  state_ = std::move(opening.state);
  if (opening_.isFailure) return;

  const Program& program = run.program();
  const std::vector<Slot>& data = run.state().data;
  for (const BoundNumber& bound : wiring_->sensors) {
    const Port& port = program.ports[bound.port];
    const Index stream = program.definitionOf(bound.port).stream;
    streams_.push_back(stream == kNone ? 0 : data[port.data + stream]);
    if (port.period % rig_.period != 0) opening_ = {periodMismatch(port, rig_.period), true};
  }
  controls_.resize(opening.controls.size());
  for (const BoundNumber& bound : wiring_->actuators) {
    Control& control = controls_[bound.device] = {};
    Drive& drive = control.drive;
    if (const DeviceNumber* number = responseOf(program, bound))
      drive = Drive::load(&data[program.ports[bound.port].data + number->inPort]);
    if (drive.isPreset != 0 || drive.command != 0) continue;
    // Dividing by the gain and multiplying again could change the last digit.
    control.held = opening.controls[bound.device];
    control.isHeld = true;
    drive.command = drive.start = drive.gain != 0 ? control.held / drive.gain : 0;
  }
}

std::vector<Input> MujocoPlant::exchange(Run& run, TraceSink* sink) {
  const Program& program = run.program();
  const Time now = nextTime_;
  MujocoRemark remark = std::exchange(opening_, {});
  std::vector<double> sensed(wiring_->sensors.size());
  if (!remark.isFailure) {
    const Time from = std::max<Time>(now - rig_.period, 0);
    const Index steps = now == 0 ? 0 : rig_.steps;
    const std::vector<double> controls = controlsOver(run, from, steps);
    MujocoRemark own = builtInMujoco()->advance({rig_.handle, from, steps, controls, pushes(program)}, state_, sensed);
    // A world that has run out of room for contacts would say so at every period.
    if (own.isFailure || (!own.text.empty() && !std::exchange(hasWarned_, true))) remark = std::move(own);
  }
  nextTime_ = later(now, rig_.period);
  work_ += rig_.work;
  std::erase_if(pushes_,
                [&](const Input& push) { return later(push.time, std::get<BodyInput>(push.action).duration) <= now; });
  if (!remark.text.empty())
    run.report(remark.isFailure ? Run::Trouble::Fatal : Run::Trouble::Note, wiring_->place, remark.text, sink);
  if (remark.isFailure) return {};
  return readingsOf(run, sensed);
}

std::vector<double> MujocoPlant::controlsOver(Run& run, Time from, Index steps) {
  for (PlantCommand& command : run.takePlantCommands()) waiting_.push_back(std::move(command));
  std::vector<double> rows;
  auto next = waiting_.begin();
  for (Index step = 0; step <= steps; ++step) {
    const Time time = from + rig_.period / rig_.steps * step + rig_.period % rig_.steps * step / rig_.steps;
    for (; next != waiting_.end() && next->arrival <= time && next->arrival < run.now(); ++next)
      follow(run.program(), *next);
    for (const Control& control : controls_)
      rows.push_back(control.isHeld ? control.drive.limit.clamp(control.held) : control.drive.outputAt(time));
  }
  waiting_.erase(waiting_.begin(), next);
  return rows;
}

void MujocoPlant::follow(const Program& program, PlantCommand& command) {
  for (const BoundNumber& bound : wiring_->actuators) {
    if (bound.port != command.port || bound.message != command.message) continue;
    const DeviceNumber* number = responseOf(program, bound);
    Slot* const payload = command.payload.data();
    Control& control = controls_[bound.device];
    control.drive.follow(
        number == nullptr ? static_cast<double>(payload[bound.inPayload]) : clampCommand(program, *number, payload),
        command.arrival);
    control.isHeld = false;
  }
}

std::vector<Input> MujocoPlant::readingsOf(const Run& run, std::span<const double> sensed) {
  const Program& program = run.program();
  const std::vector<BoundNumber>& all = wiring_->sensors;
  std::vector<Input> readings;
  for (std::size_t next = 0, ofPort = 0; next < all.size();) {
    const BoundNumber& first = all[next];
    if (all[ofPort].port != first.port) ofPort = next;
    const PortMessage& listed = listingOf(program, first);
    ReadingInput reading{{first.port, first.message, {std::vector<Slot>(listed.size)}}};
    std::vector<Slot>& slots = reading.payload.slots;
    for (; next < all.size() && all[next].port == first.port && all[next].message == first.message; ++next) {
      const double exact = sensed[all[next].device];
      slots[all[next].inPayload] = all[next].type == kBool ? Slot{exact != 0} : floatSlot(exact);
    }
    const Port& port = program.ports[first.port];
    if (port.period > 0 && run.now() % port.period != 0) continue;
    // Noise and resolution are applied to floats, and only then is each number fitted to its own type.
    for (const DeviceNumber& number : listed.numbers) {
      const double noise = asFloat(run.state().data[port.data + number.inPort]);
      const double value = measureNumber(number, asFloat(slots[number.inPayload]), noise, streams_[ofPort]);
      slots[number.inPayload] = nearestAllowed(program.types[number.type], number.range, value);
    }
    readings.push_back({run.now(), std::move(reading)});
  }
  return readings;
}

void MujocoPlant::push(const Input& input, Run& run, TraceSink* sink) {
  const BodyInput& added = std::get<BodyInput>(input.action);
  const std::string fault = builtInMujoco()->bodyFault(added.body);
  if (!fault.empty()) return run.report(Run::Trouble::Error, wiring_->place, fault, sink);
  // Forces add up, but a drag takes over from the last.
  for (Input& earlier : pushes_) {
    BodyInput& other = std::get<BodyInput>(earlier.action);
    if (added.isDrag && other.isDrag && other.body == added.body)
      other.duration = std::min(other.duration, input.time - earlier.time);
  }
  pushes_.push_back(input);
}

std::string MujocoPlant::pushes(const Program& program) const {
  return pushes_.empty() ? "" : writeInputs(program, pushes_);
}

std::size_t MujocoPlant::bytes() const {
  return (state_.size() + streams_.size()) * sizeof(Slot) + controls_.size() * sizeof(Control) +
         waiting_.size() * sizeof(PlantCommand) + pushes_.size() * sizeof(Input);
}

}  // namespace arche
