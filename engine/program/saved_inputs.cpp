// People edit these files by hand, so an unknown key is refused with a suggestion, and never passed over.
#include "engine/program/saved_inputs.h"

#include <algorithm>
#include <array>
#include <map>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// In the order of Mishap::Kind, and of Replaces after its first.
constexpr std::array<std::string_view, 4> kMishapNames{"loss", "duplicate", "jitter", "block"};
constexpr std::array<std::string_view, 3> kReplacedNames{"chance", "faults", "actions"};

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

Slot wholeMember(const Program& program, const Json& object, const std::string& key, Index type, Slot otherwise) {
  return object.contains(key) ? readLiteral(program, type, member(object, key), concat('`', key, '`')).slots[0]
                              : otherwise;
}

// Without one, it has no end.
Time durationOf(const Program& program, const Json& entry) {
  const bool isStep = !entry.contains("duration") || member(entry, "duration").is_null();
  return isStep ? kNever : timeMember(program, entry, "duration");
}

std::vector<Slot> vectorMember(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  std::vector<Slot> slots;
  for (const Json& each : value) {
    if (each.is_number()) slots.push_back(floatSlot(each.get<double>()));
  }
  if (value.is_array() && value.size() == 3 && slots.size() == 3) return slots;
  throw Refusal(concat('`', key, "` must be three numbers, as in [5, 0, 0]"));
}

Input readInput(const Program& program, const Names& names, const Json& entry, const std::string& kind, Time time) {
  if (kind == "send" || kind == "emit") {
    requireOnlyKeys(entry, {"t", "kind", "part", "port", "msg", "payload"});
    const std::string port = joinPath(stringMember(entry, "part"), stringMember(entry, "port"));
    const std::string message = stringMember(entry, "msg");
    const Json payload = entry.contains("payload") ? member(entry, "payload") : Json::object();
    if (kind == "send") return {time, injectInput(program, names, port, message, payload)};
    return {time, EmitInput{outgoingMessage(program, names, port, message, payload)}};
  }
  if (kind == "assign") {
    requireOnlyKeys(entry, {"t", "kind", "name", "value"});
    return {time, assignInput(program, names, stringMember(entry, "name"), member(entry, "value"))};
  }
  if (kind == "fault") return {time, faultInput(program, names, entry)};
  if (kind == "force" || kind == "drag") return {time, bodyInput(program, entry)};
  if (kind != "push") {
    throw Refusal(concat(R"(`kind` must be "send", "push", "fault", "assign", "emit", "force" or "drag", not ")", kind,
                         R"("; a shrunk run also has "loss", "duplicate", "jitter" and "block")"));
  }
  requireOnlyKeys(entry, {"t", "kind", "name", "amount", "duration"});
  const double amount = asFloat(readLiteral(program, kFloat64, member(entry, "amount"), "`amount`").slots[0]);
  return {time, pushInput(program, names, stringMember(entry, "name"), amount, durationOf(program, entry))};
}

// Two ports may have several links between them, and fault blocks may share a name. `which` then tells them apart.
std::vector<Index> randomLinksBetween(const Program& program, Index from, Index to) {
  std::vector<Index> links;
  for (Index row = 0; row < program.links.size(); ++row) {
    const Link& link = program.links[row];
    if (link.from == from && link.to == to && link.isRandom()) links.push_back(row);
  }
  return links;
}

std::vector<Index> blocksNamed(const Program& program, std::string_view name) {
  std::vector<Index> blocks;
  for (Index row = 0; row < program.platform.faults.size(); ++row) {
    if (program.platform.faults[row].name == name) blocks.push_back(row);
  }
  return blocks;
}

Index readWhich(const Program& program, const Json& entry, const std::vector<Index>& alike) {
  const Slot which = wholeMember(program, entry, "which", kUint32, 1);
  return which >= 1 && which <= std::ssize(alike) ? alike[static_cast<std::size_t>(which - 1)] : kNone;
}

void writeWhich(JsonWriter& json, const std::vector<Index>& alike, Index row) {
  if (alike.size() > 1) json.key("which").value(std::ranges::find(alike, row) - alike.begin() + 1);
}

Mishap readLinkMishap(const Program& program, const Names& names, const Json& entry, Mishap mishap) {
  requireOnlyKeys(entry, {"t", "kind", "from", "to", "which", "message", "copy", "delay"});
  const std::string from = stringMember(entry, "from");
  const std::string to = stringMember(entry, "to");
  mishap.row = readWhich(program, entry, randomLinksBetween(program, names.port(from), names.port(to)));
  if (mishap.row == kNone)
    throw Refusal(concat("no such link from `", from, "` to `", to, "` has loss, jitter or duplicates"));
  mishap.count = wholeMember(program, entry, "message", kInt64, 0);
  const Slot copy = wholeMember(program, entry, "copy", kInt64, 1);
  if (mishap.count < 1 || copy < 1 || copy > 2) throw Refusal("`message` counts from 1, and `copy` is 1 or 2");
  mishap.choice = static_cast<Index>(copy - 1);
  if (mishap.kind == Mishap::Kind::Jitter) mishap.jitter = timeMember(program, entry, "delay");
  return mishap;
}

Mishap readBlockMishap(const Program& program, const Json& entry, Mishap mishap) {
  requireOnlyKeys(entry, {"t", "kind", "block", "which", "target"});
  const std::string name = stringMember(entry, "block");
  const std::vector<PlannedFault>& blocks = program.platform.faults;
  mishap.row = readWhich(program, entry, blocksNamed(program, name));
  if (mishap.row == kNone) {
    throw Refusal(withCure(concat("there is no fault block `", name, '`'),
                           program.platform.isOn ? suggestion(name, namesOf(blocks)) : "`archec run` has those"));
  }
  if (!blocks[mishap.row].drawsOne) return mishap;
  const std::string target = stringMember(entry, "target");
  const std::vector<std::string>& targets = blocks[mishap.row].targets;
  mishap.choice = static_cast<Index>(std::ranges::find(targets, target) - targets.begin());
  if (mishap.choice == targets.size())
    throw Refusal(withCure(concat(name, " does not draw `", target, '`'), suggestion(target, targets)));
  return mishap;
}

// Null for format 1.
std::shared_ptr<ScriptedChance> readHeading(const Json& document) {
  if (document.is_array()) return nullptr;
  if (!document.is_object() || !document.contains("inputs") || !member(document, "inputs").is_array()) {
    throw Refusal(R"(these are not saved inputs; expected { "format": 1, "inputs": [...] })");
  }
  const Json& format = member(document, "format");
  if (!format.is_number()) throw Refusal(concat("`format` must be a number such as 1, not ", describeJson(format)));
  if (format.get<double>() == 1) return nullptr;
  if (format.get<double>() != 2) {
    throw Refusal(concat("these inputs have format ", describeJson(format),
                         ", and this version reads formats 1 and 2; use a newer archec"));
  }
  requireOnlyKeys(document, {"format", "seed", "replaces", "inputs"});
  const std::string replaces = stringMember(document, "replaces");
  const auto* const found = std::ranges::find(kReplacedNames, replaces);
  if (found == kReplacedNames.end())
    throw Refusal(concat(R"(`replaces` must be "chance", "faults" or "actions", not ")", replaces, '"'));
  auto chance = std::make_shared<ScriptedChance>();
  chance->replaces = static_cast<Replaces>(found - kReplacedNames.begin() + 1);
  return chance;
}

void writeMessage(JsonWriter& json, const Program& program, std::string_view kind, const MessageAtPort& sent) {
  const Port& port = program.ports[sent.port];
  const std::string& part = program.parts[port.part].path;
  const Message& message = program.messages[sent.message];
  json.key("kind").value(kind);
  json.key("part").value(part);
  json.key("port").value(std::string_view(port.path).substr(part.size() + 1));
  json.key("msg").value(message.name);
  appendLiteralJson(json.key("payload").next(), program, message.type, sent.payload);
}

void writeDuration(JsonWriter& json, Time duration) {
  json.key("duration");
  duration == kNever ? json.null() : json.exactInteger(duration);
}

void writePush(JsonWriter& json, const PushInput& push) {
  json.key("kind").value("push");
  json.key("name").value(push.name);
  json.key("amount").value(push.amount);
  writeDuration(json, push.duration);
}

void writeBody(JsonWriter& json, const BodyInput& push) {
  json.key("kind").value(push.isDrag ? "drag" : "force");
  json.key("body").value(push.body);
  writeFloats(json.key(push.isDrag ? "to" : "force"), push.vector);
  if (!push.at.empty()) writeFloats(json.key("at"), push.at);
  writeDuration(json, push.duration);
}

void writeFault(JsonWriter& json, const FaultInput& fault) {
  json.key("kind").value("fault");
  json.key("fault").value(nameOf(fault.kind));
  json.key("targets").array(fault.targets);
  if (!fault.value.empty()) json.key("value").next() += fault.value;
}

void writeInput(JsonWriter& json, const Program& program, const Input& input) {
  json.beginObject();
  json.key("t").exactInteger(input.time);
  if (const MessageAtPort* sent = messageOf(input.action))
    writeMessage(json, program, input.is<InjectInput>() ? "send" : "emit", *sent);
  if (const auto* push = std::get_if<PushInput>(&input.action)) writePush(json, *push);
  if (const auto* body = std::get_if<BodyInput>(&input.action)) writeBody(json, *body);
  if (const auto* fault = std::get_if<FaultInput>(&input.action)) writeFault(json, *fault);
  if (const auto* assign = std::get_if<AssignInput>(&input.action)) {
    json.key("kind").value("assign");
    json.key("name").value(assign->name);
    appendLiteralJson(json.key("value").next(), program, assign->type, assign->value);
  }
  json.endObject();
}

void writeMishap(JsonWriter& json, const Program& program, const Mishap& mishap) {
  json.beginObject();
  json.key("t").exactInteger(mishap.time);
  json.key("kind").value(kMishapNames[static_cast<std::size_t>(mishap.kind)]);
  if (mishap.kind == Mishap::Kind::FaultBlock) {
    const PlannedFault& block = program.platform.faults[mishap.row];
    json.key("block").value(block.name);
    writeWhich(json, blocksNamed(program, block.name), mishap.row);
    if (block.drawsOne) json.key("target").value(block.targets[mishap.choice]);
    return json.endObject();
  }
  const Link& link = program.links[mishap.row];
  json.key("from").value(program.ports[link.from].path);
  json.key("to").value(program.ports[link.to].path);
  writeWhich(json, randomLinksBetween(program, link.from, link.to), mishap.row);
  json.key("message").value(mishap.count);
  if (mishap.choice > 0) json.key("copy").value(mishap.choice + 1);
  if (mishap.kind == Mishap::Kind::Jitter) json.key("delay").exactInteger(mishap.jitter);
  json.endObject();
}

}  // namespace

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

BodyInput bodyInput(const Program& program, const Json& described) {
  const bool isDrag = stringMember(described, "kind") == "drag";
  const std::string key = isDrag ? "to" : "force";
  requireOnlyKeys(described, {"t", "kind", "body", key, "at", "duration"});
  return {stringMember(described, "body"), isDrag, vectorMember(described, key),
          described.contains("at") ? vectorMember(described, "at") : std::vector<Slot>(),
          durationOf(program, described)};
}

SavedInputs readSavedInputs(const Program& program, const Names& names, std::string_view bytes) {
  // Strings in a payload must come back as they were saved, so no-break spaces are kept.
  const DecodedText decoded = decodeText(bytes, NoBreakSpaces::KeepInStrings);
  if (decoded.firstFault) throw Refusal("this is not UTF-8 text; save it as UTF-8");
  const Json document = parseJson(decoded.text);
  const std::shared_ptr<ScriptedChance> chance = readHeading(document);
  SavedInputs saved{{}, chance};
  if (chance && document.contains("seed")) saved.seed = wholeMember(program, document, "seed", kUint64, 0);

  const auto readEntry = [&](const Json& entry) {
    if (!entry.is_object()) throw Refusal(concat("it must be an object, not ", describeJson(entry)));
    const std::string kind = stringMember(entry, "kind");
    const Time time = timeMember(program, entry, "t");
    const auto* const found = std::ranges::find(kMishapNames, kind);
    if (found == kMishapNames.end()) return saved.inputs.push_back(readInput(program, names, entry, kind, time));
    if (!chance) throw Refusal(concat('"', kind, R"(" needs "format": 2 and "replaces", as --shrink writes them)"));
    const Mishap mishap{.kind = static_cast<Mishap::Kind>(found - kMishapNames.begin()), .time = time};
    chance->add(mishap.kind == Mishap::Kind::FaultBlock ? readBlockMishap(program, entry, mishap)
                                                        : readLinkMishap(program, names, entry, mishap));
  };
  std::size_t number = 0;
  for (const Json& entry : document.is_array() ? document : member(document, "inputs")) {
    ++number;
    try {
      readEntry(entry);
    } catch (const Refusal& refusal) {
      throw Refusal(concat("input ", number, ": ", refusal.what()));
    }
  }
  sortByTime(saved.inputs);
  return saved;
}

std::string writeSavedInputs(const Program& program, const SavedInputs& saved) {
  std::multimap<Time, std::string> entries;
  JsonWriter json;
  for (const Mishap& mishap : saved.chance ? std::span(saved.chance->mishaps) : std::span<const Mishap>()) {
    writeMishap(json, program, mishap);
    entries.emplace(mishap.time, json.take());
  }
  for (const Input& input : saved.inputs) {
    if (input.isReading()) continue;
    writeInput(json, program, input);
    entries.emplace(input.time, json.take());
  }
  std::string text = saved.chance ? R"({ "format": 2, )" : R"({ "format": 1, )";
  if (saved.chance && saved.seed) {
    json.exactInteger(*saved.seed);
    append(text, R"("seed": )", json.take(), ", ");
  }
  if (saved.chance)
    append(text, R"("replaces": ")", kReplacedNames[static_cast<std::size_t>(saved.chance->replaces) - 1], "\", ");
  text += R"("inputs": [)";
  for (const auto& entry : entries) append(text, &entry == &*entries.begin() ? "\n  " : ",\n  ", entry.second);
  return text + "\n] }\n";
}

std::string writeInputs(const Program& program, std::span<const Input> inputs) {
  JsonWriter json;
  json.array(inputs, [&](const Input& input) {
    if (!input.isReading()) writeInput(json, program, input);
  });
  return json.take();
}

}  // namespace arche
