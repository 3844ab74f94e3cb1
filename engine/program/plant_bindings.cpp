// What every kind of plant is told of the bindings, whether it is another program or the built-in MuJoCo.
#include "engine/program/plant_bindings.h"

#include <algorithm>

namespace arche {
namespace {

void listScalars(const Program& program, const PayloadScalar& value, std::vector<PayloadScalar>& scalars) {
  const Type& type = program.types[value.type];
  if (type.isNumber() || type.kind == TypeKind::Bool) return scalars.push_back(value);
  const auto listInner = [&](auto step, Index innerType, Index offset) {
    PayloadScalar inner{value.path, innerType, value.inPayload + offset};
    inner.path.emplace_back(step);
    listScalars(program, inner, scalars);
  };
  for (const Field& field : type.fields) listInner(std::string_view(field.name), field.type, field.offset);
  for (Index i = 0; i < type.length; ++i) listInner(i, type.element, i * program.types[type.element].size);
}

}  // namespace

std::vector<PayloadScalar> scalarsOf(const Program& program, Index message) {
  std::vector<PayloadScalar> scalars;
  listScalars(program, {{}, program.messages[message].type}, scalars);
  return scalars;
}

std::vector<Index> boundPorts(std::span<const Binding> bindings) {
  std::vector<Index> ports;
  for (const Binding& binding : bindings) {
    if (std::ranges::count(ports, binding.port) == 0) ports.push_back(binding.port);
  }
  return ports;
}

const Binding* bindingOf(std::span<const Binding> bindings, Index port, Index message, Index inPayload) {
  const auto found = std::ranges::find_if(bindings, [&](const Binding& binding) {
    return binding.port == port && binding.message == message && inPayload - binding.inPayload < binding.size;
  });
  return found == bindings.end() ? nullptr : &*found;
}

const DeviceNumber* findNumber(const PortMessage& listed, Index inPayload) {
  const auto found = std::ranges::lower_bound(listed.numbers, inPayload, {}, &DeviceNumber::inPayload);
  return found == listed.numbers.end() || found->inPayload != inPayload ? nullptr : &*found;
}

void writeDevice(JsonWriter& json, const Binding& binding, Index inPayload) {
  const bool isWhole = binding.element == kNone;
  json.beginObject();
  json.key("name").value(binding.device);
  json.key("index").value(isWhole ? inPayload - binding.inPayload : binding.element);
  json.key("size");
  isWhole ? json.value(binding.size) : json.null();
  json.key("at").value(binding.place);
  json.endObject();
}

void writeJoints(JsonWriter& json, std::span<const JointSetting> settings) {
  json.array(settings, [&](const JointSetting& setting) {
    json.beginObject();
    json.key("keyframe").value(setting.keyframe);
    json.key("joint").value(setting.joint);
    json.key("sets").value(setting.isVelocity ? "velocity" : "position");
    json.key("values").array(setting.values);
    json.key("at").value(setting.place);
    json.endObject();
  });
}

}  // namespace arche
