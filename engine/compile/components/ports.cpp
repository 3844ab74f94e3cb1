// A component's data ports: what they carry, their data, and the code that a message starts. Each message that a port
// lists has a fixed place in the part's data, so a run looks nothing up.
#include <algorithm>
#include <map>
#include <set>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/bodies.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/components/components.h"
#include "engine/compile/components/sized_copies.h"
#include "engine/compile/declarations.h"
#include "engine/compile/vocabulary.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

void listMessages(Unit& unit, const std::vector<Name>& names, std::vector<PortMessage>& list) {
  std::set<Index> seen;
  for (const Name& name : names) {
    const Index message = resolveMessage(unit, name);
    if (!seen.insert(message).second) throw SourceError(name.span, concat(name.text, " is listed twice; keep one"));
    list.push_back({message});
  }
}

// Every number in a value. A field's range and resolution hold for all the numbers inside it.
void listNumbers(const Unit& unit, DeviceNumber value, std::vector<DeviceNumber>& numbers, bool isSensor) {
  const Type& type = unit.type(value.type);
  if (type.isNumber()) return numbers.push_back(std::move(value));
  for (const Field& field : type.fields) {
    listNumbers(unit,
                {joinPath(value.name, field.name), field.type, value.inPayload + field.offset, 0, field.range,
                 field.resolution},
                numbers, isSensor);
  }
  // A sensor measures each place in a list's ring. An actuator cannot follow a number that moves from place to place.
  if (type.kind == TypeKind::List && !isSensor) return;
  for (Index i = 0; i < type.length; ++i) {
    const Index offset = value.inPayload + type.firstElement() + i * unit.type(type.element).size;
    listNumbers(unit, {concat(value.name, '[', i, ']'), type.element, offset, 0, value.range, value.resolution},
                numbers, isSensor);
  }
}

// Messages that have a field of one name share its noise, or its drive.
void layOutDevice(const Unit& unit, PortDefinition& port, std::vector<PortMessage>& list, Index slotsEach) {
  std::map<std::string, Index> offsets;
  for (PortMessage& portMessage : list) {
    listNumbers(unit, {.type = unit.program.messages[portMessage.message].type}, portMessage.numbers, !port.isInput);
    for (DeviceNumber& number : portMessage.numbers) {
      const auto [entry, isNew] = offsets.try_emplace(number.name, port.stride);
      if (isNew) port.stride = std::min(port.stride + slotsEach, limits::kDataSlots + 1);
      number.inPort = entry->second;
    }
  }
}

void checkProperties(const ComponentDecl& component, const PortDecl& decl) {
  std::vector<std::string> known = vocabulary().port;
  const auto offer = [&](const std::vector<std::string>& names, bool applies, std::string_view where) {
    if (applies) known.insert(known.end(), names.begin(), names.end());
    for (const Property& property : decl.properties) {
      if (applies || std::ranges::count(names, property.name.text) == 0) continue;
      throw SourceError(property.name.span, concat('`', property.name.text, "` belongs on ", where));
    }
  };
  offer(vocabulary().sensorPort, component.kind == ComponentKind::Sensor && !decl.isInput,
        "the out port of a `sensor`");
  offer(vocabulary().actuatorPort, component.kind == ComponentKind::Actuator && decl.isInput,
        "the in port of an `actuator`");
  requireKnown(decl.properties, known, "a port");
}

// Parameters take the field of their name; the rest take the remaining fields, in order.
std::vector<const Field*> bindParameters(const Unit& unit, const HandlerDecl& handler, Index message, Index function) {
  const Message& declared = unit.program.messages[message];
  const std::vector<Field>& fields = unit.type(declared.type).fields;
  const std::vector<Field>& parameters = unit.functions[function].parameters;
  std::set<std::string_view> taken;
  for (const Field& parameter : parameters) taken.insert(parameter.name);
  std::vector<const Field*> bound;
  auto unnamed = fields.begin();
  for (const Field& parameter : parameters) {
    if (const Index named = unit.fieldNamed(declared.type, parameter.name); named != kNone) {
      bound.push_back(&fields[named]);
    } else if (parameter.type == declared.type) {
      // A parameter of the message's own type takes the whole message.
      bound.push_back(nullptr);
    } else {
      unnamed = std::find_if(unnamed, fields.end(), [&](const Field& f) { return !taken.contains(f.name); });
      if (unnamed == fields.end()) {
        throw SourceError(handler.function.span,
                          concat(declared.name, " has no field for the parameter `", parameter.name, "` of ",
                                 handler.function.text, "; add the field, or drop the parameter"));
      }
      bound.push_back(&*unnamed++);
    }
  }
  return bound;
}

// A small function that passes the message's fields to the handler.
Index compileHandlerCall(Unit& unit, ComponentInfo& info, const HandlerDecl& handler, Index message) {
  const auto found = info.functions.find(handler.function.text);
  if (found == info.functions.end()) {
    throw SourceError(handler.function.span,
                      withCure(concat(info.decl->name.text, " has no function `", handler.function.text, '`'),
                               suggestion(handler.function.text, info.functionNames())));
  }
  const Index function = found->second;
  unit.noteCall(handler.function, function);
  if (function == kNone) throw SourceError::alreadyReported();
  unit.functions[function].handles.push_back(message);
  const std::vector<Field>& parameters = unit.functions[function].parameters;
  if (parameters.empty()) return function;

  // The handler is an ordinary function, so a stub copies this message's fields into its frame and calls it.
  const Span& span = handler.function.span;
  const std::vector<const Field*> bound = bindParameters(unit, handler, message, function);
  Scope scope{.component = &info, .function = declareFunction(unit, handler.function.text)};
  Emitter emitter(unit, 0);
  Expressions expressions(unit, emitter, scope);
  const Operand frame = expressions.beginCall(function, span);
  for (std::size_t i = 0; i < bound.size(); ++i) {
    const Field whole{.type = parameters[i].type};
    const Field& field = bound[i] == nullptr ? whole : *bound[i];
    const Value source = Value::located(field.type, operand(Space::Message, field.offset));
    try {
      emitter.store(Expressions::parameter(frame, parameters[i]),
                    expressions.typing().convert(source, parameters[i].type, span), span);
    } catch (const SourceError&) {
      throw SourceError(
          span, concat("the parameter `", parameters[i].name, "` is ", expressions.typing().aType(parameters[i].type),
                       ", but the field `", field.name, "` is ", expressions.typing().aType(field.type)));
    }
  }
  expressions.finishCall(function, frame, span);
  emitter.finish(scope.function, span);
  return scope.function;
}

void bindHandler(Unit& unit, ComponentInfo& info, PortDefinition& port, const HandlerDecl& handler) {
  const Index message = resolveMessage(unit, handler.message);
  const auto portMessage = std::ranges::find(port.receives, message, &PortMessage::message);
  if (portMessage == port.receives.end()) {
    throw SourceError(handler.message.span, concat("the port `", port.name, "` does not list ", handler.message.text,
                                                   "; add it to the port's `receives`"));
  }
  if (portMessage->handler != kNone) {
    throw SourceError(handler.message.span,
                      concat(handler.message.text, " already has a handler on this port; call both from one"));
  }
  portMessage->handler = compileHandlerCall(unit, info, handler, message);
}

}  // namespace

void declarePort(Unit& unit, ComponentInfo& info, const PortDecl& decl) {
  Member& member = declareMember(unit, info, decl.name);
  Component& component = unit.component(info);
  checkProperties(*info.decl, decl);
  PortDefinition port{.name = decl.name.text, .isInput = decl.isInput, .isArray = decl.length.has_value()};
  if (decl.length) {
    const Slot length = lengthIn(unit, info, *decl.length, Namesake::IsParam);
    if (length < 1 || length > limits::kPorts) {
      throw SourceError(decl.length->span,
                        concat("an array of ports has from 1 to ", limits::kPorts, " of them, not ", length));
    }
    port.length = static_cast<Index>(length);
  }
  listMessages(unit, decl.sends, port.sends);
  listMessages(unit, decl.receives, port.receives);
  // An out port with no list still takes replies, if it or the machine could do anything with them.
  const bool mayAnswer = !decl.handlers.empty() || decl.onReceive || info.decl->machine;
  port.takesAny = decl.receives.empty() && (decl.isInput || mayAnswer);
  for (Index message = 0; port.takesAny && message < unit.program.messages.size(); ++message)
    port.receives.push_back({message});

  for (auto* list : {&port.sends, &port.receives}) {
    for (PortMessage& portMessage : *list) {
      portMessage.size = unit.program.messages[portMessage.message].size;
      portMessage.record = port.stride;
      port.stride = std::min(port.stride + PortMessage::kPayload + portMessage.size, limits::kDataSlots + 1);
    }
  }
  if (component.kind == ComponentKind::Sensor && !port.isInput) {
    port.stream = port.stride++;
    layOutDevice(unit, port, port.sends, 1);
  }
  const bool isDriven = component.kind == ComponentKind::Actuator && port.isInput;
  if (isDriven) layOutDevice(unit, port, port.receives, Drive::kSlots);

  component.hasBehaviour = component.hasBehaviour || isDriven || decl.onReceive;
  port.firstPort = component.ports.empty() ? 0 : component.ports.back().firstPort + component.ports.back().length;
  port.firstOutlet = component.ports.empty() ? 0 : component.ports.back().endOfOutlets();
  port.data = reserveData(unit, component, std::uint64_t{port.stride} * port.length, decl.name.span);
  member = {Member::Kind::Port, sizeOf(component.ports), decl.name.span};
  component.ports.push_back(std::move(port));
  info.ports.push_back(&decl);
}

void compilePortBodies(Unit& unit, ComponentInfo& info, Index portIndex) {
  const PortDecl& decl = *info.ports[portIndex];
  PortDefinition& port = unit.component(info).ports[portIndex];
  for (const HandlerDecl& handler : decl.handlers)
    unit.diagnostics.attempt([&] { bindHandler(unit, info, port, handler); });
  for (const auto& [name, value] : decl.properties) {
    if (name.text == "priority")
      unit.platformThing(&info, name.span, concat("the priority of ", info.decl->name.text, '.', decl.name.text));
  }
  if (!decl.onReceive) return;

  // Once for each message, so that its fields are at known places.
  BodyContext context{.message = {.fieldsAreBare = true}, .port = portIndex};
  for (const PortMessage& portMessage : port.receives) context.message.candidates.push_back(portMessage.message);
  for (PortMessage& portMessage : port.receives) {
    portMessage.onReceive = context.function = declareFunction(unit, "on-receive");
    context.message.known = portMessage.message;
    unit.diagnostics.attempt([&] { compileBody(unit, info, context, *decl.onReceive); });
  }
}

}  // namespace arche
