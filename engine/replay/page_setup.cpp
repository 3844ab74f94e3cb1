// The form is private to one build, since a page carries the engine that reads it. It is therefore made for size, and
// makes no promise to other readers.
#include "engine/replay/page_setup.h"

#include "engine/base/json.h"
#include "engine/base/json_writer.h"

namespace arche {
namespace {

// The first number of a recording's row.
enum RowKind : std::uint8_t { kInjectRow, kEmitRow, kReadingRow, kAssignRow };

RowKind rowKindOf(const Input& input) {
  if (input.is<InjectInput>()) return kInjectRow;
  if (input.is<EmitInput>()) return kEmitRow;
  return input.is<ReadingInput>() ? kReadingRow : kAssignRow;
}

// A recording has thousands of inputs, all checked when they were made, so each travels as a row of numbers:
// its kind, its time, what it goes to, its message, its slots and its strings. A push or a fault is rare, and is
// written as when it is saved.
void writeRecorded(JsonWriter& json, const Program& program, const Input& input) {
  if (input.is<PushInput>() || input.is<FaultInput>()) return json.value(writeInputs(program, {&input, 1}));
  const MessageAtPort* sent = messageOf(input.action);
  const auto* assign = std::get_if<AssignInput>(&input.action);
  json.beginArray();
  json.value(static_cast<int>(rowKindOf(input)));
  json.value(input.time);
  assign != nullptr ? json.value(assign->name) : json.value(sent->port);
  json.value(assign != nullptr ? kNone : sent->message);
  const Literal& value = assign != nullptr ? assign->value : sent->payload;
  json.array(value.slots);
  for (const auto& [at, text] : value.strings) {
    json.value(at);
    json.value(text);
  }
  json.endArray();
}

Input readRecorded(const Program& program, const Names& names, const Json& row) {
  if (row.is_string()) return readInputs(program, names, row.get_ref<const std::string&>()).at(0);
  const int kind = row.at(0).get<int>();
  const Time time = row.at(1).get<Time>();
  Literal value;
  for (const Json& slot : row.at(4)) value.slots.push_back(slot.get<Slot>());
  for (std::size_t i = 5; i < row.size(); i += 2) {
    value.strings.emplace_back(row.at(i).get<Index>(), row.at(i + 1).get<std::string>());
  }
  if (kind == kAssignRow) {
    const auto& name = row.at(2).get_ref<const std::string&>();
    const Probe probe = names.probe(name);
    return {time, AssignInput{name, probe.part, probe.slot, std::move(value)}};
  }
  MessageAtPort sent{row.at(2).get<Index>(), row.at(3).get<Index>(), std::move(value)};
  if (kind == kInjectRow) return {time, InjectInput{std::move(sent)}};
  if (kind == kEmitRow) return {time, EmitInput{std::move(sent)}};
  return {time, ReadingInput{std::move(sent)}};
}

}  // namespace

std::string writeSetup(const Program& program, const PageSetup& setup) {
  const RunSpec& spec = setup.spec;
  JsonWriter json;
  json.beginObject();
  json.key("seed").value(spec.seed);
  json.key("end").value(spec.end);
  if (setup.autoplay) json.key("autoplay").value(true);
  json.key("standIns").array(spec.standIns);
  json.key("plots").array(setup.plots);
  if (spec.isRecording) {
    json.key("recording").array(spec.inputs, [&](const Input& input) { writeRecorded(json, program, input); });
  } else {
    // The inputs travel as text, so that they are read by the reader of saved inputs and no other.
    json.key("inputs").value(writeInputs(program, spec.inputs));
  }
  json.endObject();
  return json.take();
}

PageSetup readSetup(const Program& program, std::string_view json) {
  const Json document = parseJson(json);
  PageSetup setup;
  setup.spec.seed = document.at("seed").get<std::uint64_t>();
  setup.spec.end = document.at("end").get<Time>();
  setup.autoplay = document.contains("autoplay");
  for (const Json& part : document.at("standIns")) setup.spec.standIns.push_back(part.get<Index>());
  for (const Json& name : document.at("plots")) setup.plots.push_back(name.get<std::string>());
  const Names names(program);
  setup.spec.isRecording = document.contains("recording");
  if (setup.spec.isRecording) {
    for (const Json& row : document.at("recording")) setup.spec.inputs.push_back(readRecorded(program, names, row));
  } else {
    setup.spec.inputs = readInputs(program, names, document.at("inputs").get_ref<const std::string&>());
  }
  return setup;
}

}  // namespace arche
