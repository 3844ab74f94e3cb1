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

// Writes the bound ports of one direction.
class PortWriter {
 public:
  PortWriter(JsonWriter& json, const Program& program, const std::vector<Slot>& data,
             const std::vector<Binding>& bindings, bool tellsPresets = false)
      : json_(json), program_(program), data_(data), bindings_(bindings), tellsPresets_(tellsPresets) {}

  void write() {
    json_.array(boundPorts(bindings_), [this](Index port) { writePort(port); });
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
    json_.beginObject();
    json_.key("msg").value(message.name);
    ValuePrinter(program_, {})
        .appendJson(json_.key("zero").next(), message.type, std::vector<Slot>(message.size).data());
    json_.key("numbers").array(scalarsOf(program_, portMessage.message), [&](const PayloadScalar& scalar) {
      json_.beginObject();
      json_.key("path").array(
          scalar.path, [&](const auto& step) { std::visit([&](auto keyOrIndex) { json_.value(keyOrIndex); }, step); });
      json_.key("type").value(program_.types[scalar.type].name);
      writeResponse(port, portMessage, scalar);
      if (const Binding* binding = bindingOf(bindings_, port, portMessage.message, scalar.inPayload))
        writeDevice(json_.key("device"), *binding, scalar.inPayload);
      json_.endObject();
    });
    json_.endObject();
  }

  // How a sensor blurs a number, or how an actuator follows it. A bool has neither.
  void writeResponse(Index port, const PortMessage& portMessage, const PayloadScalar& scalar) {
    const DeviceNumber* found = findNumber(portMessage, scalar.inPayload);
    if (found == nullptr) return;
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

  JsonWriter& json_;
  const Program& program_;
  const std::vector<Slot>& data_;  // as the run starts
  const std::vector<Binding>& bindings_;
  bool tellsPresets_;  // only an MJCF has first commands of its own
};

}  // namespace

std::string bindingsJson(const Program& program, const PlantBindings& bindings, const std::string& file,
                         const DataChanges& startChanges, bool asksForPoses) {
  const std::vector<Slot> data = startingData(program, startChanges);
  JsonWriter json;
  json.beginObject();
  json.key("file").value(file);
  json.key("period").exactInteger(bindings.period);
  PortWriter(json.key("sensors"), program, data, bindings.sensors).write();
  PortWriter(json.key("actuators"), program, data, bindings.actuators, !bindings.isWebots).write();
  writeJoints(json.key("joints"), bindings.joints);
  if (asksForPoses) json.key("poses").value(true);
  json.endObject();
  return json.take();
}

}  // namespace arche
