// Checks inputs against the Program.
#include "engine/program/input.h"

#include <algorithm>
#include <cmath>

#include "engine/base/json.h"
#include "engine/base/text.h"

namespace arche {
namespace {

enum class Direction : bool { In, Out };

void requireListed(const Program& program, const MessageAtPort& input, Direction direction) {
  const PortDefinition& definition = program.definitionOf(input.port);
  const bool incoming = direction == Direction::In;
  const std::vector<PortMessage>& list = incoming ? definition.receives : definition.sends;
  const std::string& path = program.ports[input.port].path;
  if (incoming && !definition.isInput && (list.empty() || definition.takesAny))
    throw Refusal(concat('`', path, "` is an out port; send to an in port"));
  if (!incoming && definition.isInput) throw Refusal(concat('`', path, "` is an in port; send from an out port"));
  if (findPortMessage(list, input.message) != nullptr) return;
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const PortMessage& portMessage : list) names.push_back(program.messages[portMessage.message].name);
  throw Refusal(concat('`', path, "` does not ", incoming ? "receive " : "send ", program.messages[input.message].name,
                       "; it lists ", names.empty() ? "no message" : listed(names)));
}

MessageAtPort checkedMessage(const Program& program, const Names& names, Direction direction, std::string_view port,
                             std::string_view message, const Json& payload) {
  MessageAtPort input{names.port(port), names.message(message)};
  requireListed(program, input, direction);
  const Message& sent = program.messages[input.message];
  input.payload = readLiteral(program, sent.type, payload, sent.name);
  return input;
}

}  // namespace

const MessageAtPort* messageOf(const InputAction& action) {
  if (const auto* inject = std::get_if<InjectInput>(&action)) return inject;
  if (const auto* emit = std::get_if<EmitInput>(&action)) return emit;
  return std::get_if<ReadingInput>(&action);
}

MessageAtPort* messageOf(InputAction& action) {
  if (auto* inject = std::get_if<InjectInput>(&action)) return inject;
  if (auto* emit = std::get_if<EmitInput>(&action)) return emit;
  return std::get_if<ReadingInput>(&action);
}

Index partOf(const Program& program, const Input& input) {
  if (const MessageAtPort* message = messageOf(input.action)) return program.ports[message->port].part;
  if (const auto* assign = std::get_if<AssignInput>(&input.action)) return assign->part;
  if (const auto* fmu = std::get_if<FmuInput>(&input.action)) return fmu->part;
  const auto* push = std::get_if<PushInput>(&input.action);
  return push == nullptr ? kNone : push->part;
}

InjectInput injectInput(const Program& program, const Names& names, std::string_view port, std::string_view message,
                        const Json& payload) {
  return {checkedMessage(program, names, Direction::In, port, message, payload)};
}

MessageAtPort outgoingMessage(const Program& program, const Names& names, std::string_view port,
                              std::string_view message, const Json& payload) {
  return checkedMessage(program, names, Direction::Out, port, message, payload);
}

PushInput pushInput(const Program& program, const Names& names, std::string_view name, double amount, Time duration) {
  const Probe probe = names.probe(name);
  if (!std::isfinite(amount)) throw Refusal(concat("a push's amount must be finite, not ", amount));
  if (duration <= 0) throw Refusal("a pulse must last longer than 0; leave its duration out for a step");
  const std::vector<Source>& sources = program.network.sources;
  const bool isVariable = probe.kind == Probe::Kind::Param || probe.kind == Probe::Kind::Continuous;
  const auto source = std::ranges::find(sources, probe.slot, &Source::slot);
  if (isVariable && source != sources.end()) {
    return {std::string(name), probe.part, static_cast<Index>(source - sources.begin()), amount, duration};
  }
  const std::string choices =
      sources.empty() ? concat(program.system, " has none") : suggestion(name, namesOf(sources));
  throw Refusal(concat('`', name, "` is not a source or an unlinked signal, so it cannot be pushed; ", choices));
}

AssignInput assignInput(const Program& program, const Names& names, std::string_view name) {
  const Probe probe = names.probe(name);
  // A list's length is a var's slot too, but one that only the list's own operations may move.
  const bool isLength = probe.kind == Probe::Kind::Var && name.ends_with(".length") &&
                        names.findPart(name.substr(0, name.rfind('.'))) == kNone &&
                        program.types[names.probe(name.substr(0, name.rfind('.'))).type].kind == TypeKind::List;
  if (isLength) throw Refusal(concat('`', name, "` cannot be assigned; assign the whole list"));
  if (probe.kind == Probe::Kind::Var) return {std::string(name), probe.part, probe.slot, probe.type};
  const bool canBeSet = probe.kind == Probe::Kind::Param || probe.kind == Probe::Kind::Continuous;
  throw Refusal(concat('`', name, "` is not a var, so it cannot be assigned during a run; ",
                       canBeSet ? "give it a first value with `set`" : "send a message instead"));
}

AssignInput assignInput(const Program& program, const Names& names, std::string_view name, const Json& value) {
  AssignInput input = assignInput(program, names, name);
  input.value = readLiteral(program, input.type, value, input.name);
  return input;
}

void sortByTime(std::vector<Input>& inputs) {
  if (!std::ranges::is_sorted(inputs, {}, &Input::time)) std::ranges::stable_sort(inputs, {}, &Input::time);
}

}  // namespace arche
