// Walks from each bound port to its messages and on to each number in them. Values come from the Program's first data,
// so settings and the keyframe are in them already.
#include "engine/drive/plant/bindings_json.h"

#include <algorithm>
#include <array>
#include <variant>

#include "engine/base/json_writer.h"
#include "engine/base/text.h"
#include "engine/program/values.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

void writeRange(JsonWriter& json, const Range& range) { json.array(std::array{range.low, range.high}); }

// A number or a bool in a payload.
struct Scalar {
  std::vector<std::variant<std::string_view, Index>> path;  // the keys and indices that lead to it
  Index type = kNone;
  Index inPayload = 0;
};

void listScalars(const Program& program, const Scalar& value, std::vector<Scalar>& scalars) {
  const Type& type = program.types[value.type];
  if (type.isNumber() || type.kind == TypeKind::Bool) return scalars.push_back(value);
  const auto listInner = [&](auto step, Index innerType, Index offset) {
    Scalar inner{value.path, innerType, value.inPayload + offset};
    inner.path.emplace_back(step);
    listScalars(program, inner, scalars);
  };
  for (const Field& field : type.fields) listInner(std::string_view(field.name), field.type, field.offset);
  for (Index i = 0; i < type.length; ++i) listInner(i, type.element, i * program.types[type.element].size);
}

// Writes the bound ports of one direction.
class PortWriter {
 public:
  PortWriter(JsonWriter& json, const Program& program, const std::vector<Slot>& data,
             const std::vector<Binding>& bindings, bool tellsPresets = false)
      : json_(json), program_(program), data_(data), bindings_(bindings), tellsPresets_(tellsPresets) {}

  void write() {
    std::vector<Index> ports;
    for (const Binding& binding : bindings_) {
      if (std::ranges::count(ports, binding.port) == 0) ports.push_back(binding.port);
    }
    json_.array(ports, [this](Index port) { writePort(port); });
  }

 private:
  void writePort(Index index) {
    const Port& port = program_.ports[index];
    const PortDefinition& definition = program_.definitionOf(index);
    json_.beginObject();
    json_.key("port").value(port.path);
    // With the stream's key, the plant draws the noise that the engine would. It has 64 bits, so it goes as text.
    if (!definition.isInput) {
      const auto stream = std::ranges::find(program_.streams, port.data + definition.stream, &Stream::slot);
      json_.key("period").exactInteger(port.period);
      json_.key("stream").value(concat(stream->key));
    }
    json_.key("messages").array(definition.isInput ? definition.receives : definition.sends, [&](const PortMessage& m) {
      const auto bindsIt = [&](const Binding& b) { return b.port == index && b.message == m.message; };
      if (std::ranges::any_of(bindings_, bindsIt)) writeMessage(index, m);
    });
    json_.endObject();
  }

  // The plant copies `zero` and fills in its numbers, so it needs to know nothing of the model's types.
  void writeMessage(Index port, const PortMessage& portMessage) {
    const Message& message = program_.messages[portMessage.message];
    std::vector<Scalar> scalars;
    listScalars(program_, {{}, message.type}, scalars);
    json_.beginObject();
    json_.key("msg").value(message.name);
    ValuePrinter(program_, {})
        .appendJson(json_.key("zero").next(), message.type, std::vector<Slot>(message.size).data());
    json_.key("numbers").array(scalars, [&](const Scalar& scalar) {
      json_.beginObject();
      json_.key("path").array(
          scalar.path, [&](const auto& step) { std::visit([&](auto keyOrIndex) { json_.value(keyOrIndex); }, step); });
      json_.key("type").value(program_.types[scalar.type].name);
      writeResponse(port, portMessage, scalar);
      writeDevice(port, portMessage, scalar);
      json_.endObject();
    });
    json_.endObject();
  }

  // How a sensor blurs a number, or how an actuator follows it. A bool has neither.
  void writeResponse(Index port, const PortMessage& portMessage, const Scalar& scalar) {
    const auto found = std::ranges::lower_bound(portMessage.numbers, scalar.inPayload, {}, &DeviceNumber::inPayload);
    if (found == portMessage.numbers.end() || found->inPayload != scalar.inPayload) return;
    const Slot* data = &data_[program_.ports[port].data + found->inPort];
    writeRange(json_.key("range"), found->range);
    if (!program_.definitionOf(port).isInput) {
      json_.key("noise").value(asFloat(*data));
      json_.key("resolution").value(found->resolution);
      return;
    }
    const Drive drive = Drive::load(data);
    json_.key("gain").value(drive.gain);
    json_.key("lag").exactInteger(drive.lag);
    writeRange(json_.key("forceRange"), drive.limit);
    json_.key("command").value(drive.command);
    if (tellsPresets_ && drive.isPreset != 0) json_.key("preset").value(true);
  }

  // The device that a number is bound to, if there is one.
  void writeDevice(Index port, const PortMessage& portMessage, const Scalar& scalar) {
    const auto binding = std::ranges::find_if(bindings_, [&](const Binding& b) {
      return b.port == port && b.message == portMessage.message && scalar.inPayload - b.inPayload < b.size;
    });
    if (binding == bindings_.end()) return;
    const bool isWhole = binding->element == kNone;
    json_.key("device").beginObject();
    json_.key("name").value(binding->device);
    json_.key("index").value(isWhole ? scalar.inPayload - binding->inPayload : binding->element);
    json_.key("size");
    isWhole ? json_.value(binding->size) : json_.null();
    json_.key("at").value(binding->place);
    json_.endObject();
  }

  JsonWriter& json_;
  const Program& program_;
  const std::vector<Slot>& data_;  // as the run starts
  const std::vector<Binding>& bindings_;
  bool tellsPresets_;  // only an MJCF has first commands of its own
};

void writeJoint(JsonWriter& json, const JointSetting& setting) {
  json.beginObject();
  json.key("keyframe").value(setting.keyframe);
  json.key("joint").value(setting.joint);
  json.key("sets").value(setting.isVelocity ? "velocity" : "position");
  json.key("values").array(setting.values);
  json.key("at").value(setting.place);
  json.endObject();
}

}  // namespace

std::string bindingsJson(const Program& program, const PlantBindings& bindings, const std::string& file,
                         const DataChanges& startChanges) {
  const std::vector<Slot> data = startingData(program, startChanges);
  JsonWriter json;
  json.beginObject();
  json.key("file").value(file);
  json.key("period").exactInteger(bindings.period);
  PortWriter(json.key("sensors"), program, data, bindings.sensors).write();
  PortWriter(json.key("actuators"), program, data, bindings.actuators, !bindings.isWebots).write();
  json.key("joints").array(bindings.joints, [&](const JointSetting& setting) { writeJoint(json, setting); });
  json.endObject();
  return json.take();
}

}  // namespace arche
