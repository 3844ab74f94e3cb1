// A port's latency, a sensor's noise and an actuator's response. They may read params, so each part has its own.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/system/assembly.h"
#include "engine/program/names.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

// A property is one value for every number, or gives values by field: `noise: { x: 0.2, pose: { y: 1 } }`.
// This calls `use` with each number that has a value, and that value.
template <typename Use>
void forEachNumber(const std::vector<PortMessage>& list, const Expr& value, const std::string& field, const Use& use) {
  // Braces and brackets narrow the field that a value is for.
  if (value.kind == ExprKind::Record || value.kind == ExprKind::Array) {
    for (std::size_t i = 0; i < value.operands.size(); ++i) {
      const std::string inner =
          value.kind == ExprKind::Array ? concat(field, '[', i, ']') : joinPath(field, value.labels[i].text);
      forEachNumber(list, value.operands[i], inner, use);
    }
    return;
  }

  // A plain value goes to every number in that field.
  bool found = false;
  for (const PortMessage& portMessage : list) {
    for (const DeviceNumber& number : portMessage.numbers) {
      if (!field.empty() && !startsWithName(number.name, field)) continue;
      found = true;
      use(number, value);
    }
  }
  if (found || field.empty()) return;
  std::vector<std::string> names;
  for (const PortMessage& portMessage : list) {
    for (const DeviceNumber& number : portMessage.numbers) names.push_back(number.name);
  }
  throw SourceError(value.span,
                    withCure(concat("no message on this port has a number `", field, '`'), suggestion(field, names)));
}

}  // namespace

void setUpPort(Assembly& assembly, Index portIndex, const PortDecl& decl) {
  Program& program = assembly.program;
  const Port& port = program.ports[portIndex];
  const PortDefinition& definition = program.definitionOf(portIndex);
  Slot* data = program.data.data() + port.data;

  // A device starts with a random stream of its own, or with a plain drive.
  if (definition.stream != kNone) assembly.addStream(port.data + definition.stream, concat("port ", port.path));
  for (const PortMessage& portMessage : definition.receives) {
    for (const DeviceNumber& number : portMessage.numbers) Drive().store(data + number.inPort);
  }
  if (decl.properties.empty()) return;

  // Then the properties change those defaults.
  Constants constants = assembly.constantsIn(port.part);
  if (definition.isArray) constants.scope().locals.add({"index", Value::scalar(kInt64, port.element)});
  const auto setNoise = [&](const DeviceNumber& number, const Expr& value) {
    const double deviation = constants.number(value);
    if (deviation < 0) throw SourceError(value.span, "noise is a standard deviation, so it cannot be negative");
    data[number.inPort] = floatSlot(deviation);
  };
  for (const Property& property : decl.properties) {
    const std::string& name = property.name.text;
    const auto setResponse = [&](const DeviceNumber& number, const Expr& value) {
      Drive drive = Drive::load(data + number.inPort);
      if (name == "gain") drive.gain = constants.number(value);
      if (name == "lag") drive.lag = constants.duration(value, "a lag");
      if (name == "force-range") drive.limit = constants.range(value);
      drive.store(data + number.inPort);
    };
    if (name == "latency") {
      assembly.portLatencies[portIndex] = constants.duration(property.value, "a latency");
    } else if (name == "priority") {
      program.ports[portIndex].priority = constants.priority(property.value);
    } else if (name == "period") {
      program.ports[portIndex].period = constants.positiveDuration(property.value, "a period");
    } else if (name == "noise") {
      forEachNumber(definition.sends, property.value, "", setNoise);
    } else {
      forEachNumber(definition.receives, property.value, "", setResponse);
    }
  }
}

}  // namespace arche
