// Checks inputs against the Program, and reads and writes the saved form. People edit that form by hand, so an unknown
// key is refused with a suggestion, and never passed over.
#include "engine/program/input.h"

#include <algorithm>
#include <cmath>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/base/text.h"

namespace arche {
namespace {

constexpr int kInputsFormat = 1;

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

void requireOnlyKeys(const Json& object, const std::vector<std::string>& keys) {
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (std::ranges::find(keys, entry.key()) != keys.end()) continue;
    throw Refusal(withCure(concat("the key `", entry.key(), "` is unknown"), suggestion(entry.key(), keys)));
  }
}

const Json& member(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  if (found == object.end()) throw Refusal(concat("the key `", key, "` is missing"));
  return *found;
}

std::string stringMember(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  if (!value.is_string()) throw Refusal(concat('`', key, "` must be a string, not ", describeJson(value)));
  return value.get<std::string>();
}

Time timeMember(const Program& program, const Json& object, const std::string& key) {
  const Time time = readLiteral(program, kDuration, member(object, key), concat('`', key, '`')).slots[0];
  if (time < 0 || time > kLongestRun) throw Refusal(concat('`', key, "` must be from 0 to 100 years, not ", time));
  return time;
}

Input readInput(const Program& program, const Names& names, const Json& entry) {
  if (!entry.is_object()) throw Refusal(concat("it must be an object, not ", describeJson(entry)));
  const std::string kind = stringMember(entry, "kind");
  const Time time = timeMember(program, entry, "t");
  if (kind == "send") {
    requireOnlyKeys(entry, {"t", "kind", "part", "port", "msg", "payload"});
    const std::string port = joinPath(stringMember(entry, "part"), stringMember(entry, "port"));
    return {time, injectInput(program, names, port, stringMember(entry, "msg"),
                              entry.contains("payload") ? member(entry, "payload") : Json::object())};
  }
  if (kind == "fault") return {time, faultInput(program, names, entry)};
  if (kind != "push") throw Refusal(concat(R"(`kind` must be "send", "push" or "fault", not ")", kind, '"'));
  requireOnlyKeys(entry, {"t", "kind", "name", "amount", "duration"});
  const double amount = asFloat(readLiteral(program, kFloat64, member(entry, "amount"), "`amount`").slots[0]);
  const bool isStep = !entry.contains("duration") || member(entry, "duration").is_null();
  return {time, pushInput(program, names, stringMember(entry, "name"), amount,
                          isStep ? kNever : timeMember(program, entry, "duration"))};
}

const Json& listIn(Json&&) = delete;
const Json& listIn(const Json& document) {
  if (document.is_array()) return document;
  if (!document.is_object() || !document.contains("inputs") || !member(document, "inputs").is_array()) {
    throw Refusal(R"(these are not saved inputs; expected { "format": 1, "inputs": [...] })");
  }
  const Json& format = member(document, "format");
  if (!format.is_number()) throw Refusal(concat("`format` must be a number such as 1, not ", describeJson(format)));
  if (format.get<double>() != kInputsFormat) {
    throw Refusal(concat("these inputs have format ", describeJson(format), ", and this version reads format ",
                         kInputsFormat, "; use a newer archec"));
  }
  return member(document, "inputs");
}

void writeInject(JsonWriter& json, const Program& program, const InjectInput& inject) {
  const Port& port = program.ports[inject.port];
  const std::string& part = program.parts[port.part].path;
  const Message& message = program.messages[inject.message];
  json.key("kind").value("send");
  json.key("part").value(part);
  json.key("port").value(std::string_view(port.path).substr(part.size() + 1));
  json.key("msg").value(message.name);
  appendLiteralJson(json.key("payload").next(), program, message.type, inject.payload);
}

void writePush(JsonWriter& json, const PushInput& push) {
  json.key("kind").value("push");
  json.key("name").value(push.name);
  json.key("amount").value(push.amount);
  json.key("duration");
  push.duration == kNever ? json.null() : json.exactInteger(push.duration);
}

void writeFault(JsonWriter& json, const FaultInput& fault) {
  json.key("kind").value("fault");
  json.key("fault").value(nameOf(fault.kind));
  json.key("targets").array(fault.targets);
  if (!fault.value.empty()) json.key("value").next() += fault.value;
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

InjectInput injectInput(const Program& program, const Names& names, std::string_view port, std::string_view message,
                        const Json& payload) {
  return {checkedMessage(program, names, Direction::In, port, message, payload)};
}

MessageAtPort outgoingMessage(const Program& program, const Names& names, std::string_view port,
                              std::string_view message, const Json& payload) {
  return checkedMessage(program, names, Direction::Out, port, message, payload);
}

FaultInput faultInput(const Program& program, const Names& names, const Json& described) {
  requireOnlyKeys(described, {"t", "kind", "fault", "targets", "value"});
  const FaultKind kind = faultKindNamed(stringMember(described, "fault"));
  std::vector<std::string> targets;
  if (described.contains("targets")) {
    const Json& list = member(described, "targets");
    if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string))
      throw Refusal(concat("`targets` must be a list of names, not ", describeJson(list)));
    for (const Json& target : list) targets.push_back(target.get<std::string>());
  }
  const auto value = described.find("value");
  const bool hasValue = value != described.end() && !value->is_null();
  return faultInput(program, names, kind, std::move(targets), hasValue ? &*value : nullptr);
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

std::vector<Input> readInputs(const Program& program, const Names& names, std::string_view bytes) {
  // Strings in a payload must come back as they were saved, so no-break spaces are kept.
  const DecodedText decoded = decodeText(bytes, NoBreakSpaces::KeepInStrings);
  if (decoded.firstFault) throw Refusal("this is not UTF-8 text; save it as UTF-8");
  const Json document = parseJson(decoded.text);
  std::vector<Input> inputs;
  for (const Json& entry : listIn(document)) {
    try {
      inputs.push_back(readInput(program, names, entry));
    } catch (const Refusal& refusal) {
      throw Refusal(concat("input ", inputs.size() + 1, ": ", refusal.what()));
    }
  }
  sortByTime(inputs);
  return inputs;
}

std::string writeInputs(const Program& program, std::span<const Input> inputs) {
  JsonWriter json;
  json.array(inputs, [&](const Input& input) {
    const auto* inject = std::get_if<InjectInput>(&input.action);
    const auto* push = std::get_if<PushInput>(&input.action);
    const auto* fault = std::get_if<FaultInput>(&input.action);
    if (inject == nullptr && push == nullptr && fault == nullptr) return;
    json.beginObject();
    json.key("t").exactInteger(input.time);
    if (inject != nullptr) writeInject(json, program, *inject);
    if (push != nullptr) writePush(json, *push);
    if (fault != nullptr) writeFault(json, *fault);
    json.endObject();
  });
  return json.take();
}

void sortByTime(std::vector<Input>& inputs) {
  if (!std::ranges::is_sorted(inputs, {}, &Input::time)) std::ranges::stable_sort(inputs, {}, &Input::time);
}

}  // namespace arche
