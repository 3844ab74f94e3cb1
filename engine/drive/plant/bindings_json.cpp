#include "engine/drive/plant/bindings_json.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/program/values.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

std::string quote(std::string_view text) {
  std::string out;
  appendJsonString(out, text);
  return out;
}

std::string number(double value) {
  std::string out;
  appendJsonNumber(out, value);
  return out;
}

std::string rangeJson(const Range& range) { return concat('[', number(range.low), ',', number(range.high), ']'); }

template <typename Items, typename Write>
std::string listOf(const Items& items, Write write) {
  std::string out;
  for (const auto& item : items) append(out, out.empty() ? "" : ",", write(item));
  return concat('[', out, ']');
}

// A number or a bool in a payload.
struct Scalar {
  std::string path;  // the keys and indices that lead to it, as JSON
  Index type = kNone;
  Index inPayload = 0;
};

void listScalars(const Program& program, const Scalar& value, std::vector<Scalar>& scalars) {
  const Type& type = program.types[value.type];
  if (type.isNumber() || type.kind == TypeKind::Bool) return scalars.push_back(value);
  const std::string front = value.path.empty() ? "" : value.path + ',';
  for (const Field& field : type.fields) {
    listScalars(program, {front + quote(field.name), field.type, value.inPayload + field.offset}, scalars);
  }
  for (Index i = 0; i < type.length; ++i) {
    const Index offset = value.inPayload + i * program.types[type.element].size;
    listScalars(program, {concat(front, i), type.element, offset}, scalars);
  }
}

// Writes the bound ports of one direction.
class PortWriter {
 public:
  PortWriter(const Program& program, const std::vector<Binding>& bindings, bool tellsPresets = false)
      : program_(program), bindings_(bindings), tellsPresets_(tellsPresets) {}

  [[nodiscard]] std::string write() const {
    std::vector<Index> ports;
    for (const Binding& binding : bindings_) {
      if (std::ranges::count(ports, binding.port) == 0) ports.push_back(binding.port);
    }
    return listOf(ports, [this](Index port) { return portJson(port); });
  }

 private:
  [[nodiscard]] std::string portJson(Index index) const {
    const Port& port = program_.ports[index];
    const PortDefinition& definition = program_.definitionOf(index);
    std::vector<PortMessage> bound = definition.isInput ? definition.receives : definition.sends;
    std::erase_if(bound, [&](const PortMessage& portMessage) {
      return std::ranges::none_of(
          bindings_, [&](const Binding& b) { return b.port == index && b.message == portMessage.message; });
    });
    std::string out = concat(R"({"port":)", quote(port.path));
    if (!definition.isInput) {
      const auto stream = std::ranges::find(program_.streams, port.data + definition.stream, &Stream::slot);
      append(out, R"(,"period":)", port.period, R"(,"stream":")", stream->key, '"');
    }
    return concat(out, R"(,"messages":)", listOf(bound, [&](const PortMessage& c) { return messageJson(index, c); }),
                  '}');
  }

  [[nodiscard]] std::string messageJson(Index port, const PortMessage& portMessage) const {
    const Message& message = program_.messages[portMessage.message];
    std::vector<Scalar> scalars;
    listScalars(program_, {"", message.type}, scalars);
    std::string zero;
    ValuePrinter(program_, {}).appendJson(zero, message.type, std::vector<Slot>(message.size).data());
    const std::string numbers = listOf(scalars, [&](const Scalar& scalar) {
      return concat(R"({"path":[)", scalar.path, R"(],"type":)", quote(program_.types[scalar.type].name),
                    responseJson(port, portMessage, scalar), deviceJson(port, portMessage, scalar), '}');
    });
    return concat(R"({"msg":)", quote(message.name), R"(,"zero":)", zero, R"(,"numbers":)", numbers, '}');
  }

  [[nodiscard]] std::string responseJson(Index port, const PortMessage& portMessage, const Scalar& scalar) const {
    const auto found = std::ranges::lower_bound(portMessage.numbers, scalar.inPayload, {}, &DeviceNumber::inPayload);
    if (found == portMessage.numbers.end() || found->inPayload != scalar.inPayload) return "";
    const Slot* data = &program_.data[program_.ports[port].data + found->inPort];
    const std::string range = concat(R"(,"range":)", rangeJson(found->range));
    if (!program_.definitionOf(port).isInput) {
      return concat(range, R"(,"noise":)", asFloat(*data), R"(,"resolution":)", found->resolution);
    }
    const Drive drive = Drive::load(data);
    return concat(range, R"(,"gain":)", drive.gain, R"(,"lag":)", drive.lag, R"(,"forceRange":)",
                  rangeJson(drive.limit), R"(,"command":)", number(drive.command),
                  tellsPresets_ && drive.isPreset != 0 ? R"(,"preset":true)" : "");
  }

  [[nodiscard]] std::string deviceJson(Index port, const PortMessage& portMessage, const Scalar& scalar) const {
    for (const Binding& binding : bindings_) {
      const Index within = scalar.inPayload - binding.inPayload;
      if (binding.port != port || binding.message != portMessage.message || within >= binding.size) continue;
      const bool isWhole = binding.element == kNone;
      return concat(R"(,"device":{"name":)", quote(binding.device), R"(,"index":)", isWhole ? within : binding.element,
                    R"(,"size":)", isWhole ? concat(binding.size) : "null", R"(,"at":)", quote(binding.place), '}');
    }
    return "";
  }

  const Program& program_;
  const std::vector<Binding>& bindings_;
  bool tellsPresets_;  // only an MJCF has first commands of its own
};

std::string jointJson(const JointSetting& setting) {
  return concat(R"({"keyframe":)", quote(setting.keyframe), R"(,"joint":)", quote(setting.joint), R"(,"sets":)",
                quote(setting.isVelocity ? "velocity" : "position"), R"(,"values":)", listOf(setting.values, number),
                R"(,"at":)", quote(setting.place), '}');
}

}  // namespace

std::string bindingsJson(const Program& program, const PlantBindings& bindings, const std::string& file) {
  return concat(R"({"file":)", quote(file), R"(,"period":)", bindings.period, R"(,"sensors":)",
                PortWriter(program, bindings.sensors).write(), R"(,"actuators":)",
                PortWriter(program, bindings.actuators, !bindings.isWebots).write(), R"(,"joints":)",
                listOf(bindings.joints, jointJson), '}');
}

}  // namespace arche
