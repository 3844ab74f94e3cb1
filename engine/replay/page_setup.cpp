#include "engine/replay/page_setup.h"

#include "engine/base/json.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// The first number of a recording's row.
enum RowKind : std::uint8_t { kInjectRow, kEmitRow, kReadingRow, kAssignRow };

// A recording has thousands of inputs, all checked when they were made, so each travels as a row of numbers:
// its kind, its time, what it goes to, its message, its slots and its strings. A push is rare, and is written as when
// it is saved.
void appendRecorded(std::string& out, const Program& program, const Input& input) {
  if (input.is<PushInput>()) {
    std::string saved = "[";
    appendInputJson(saved, program, input);
    return appendJsonString(out, saved + ']');
  }
  const MessageAtPort* sent = messageOf(input.action);
  const auto* assign = std::get_if<AssignInput>(&input.action);
  const RowKind kind = assign != nullptr         ? kAssignRow
                       : input.is<InjectInput>() ? kInjectRow
                       : input.is<EmitInput>()   ? kEmitRow
                                                 : kReadingRow;
  append(out, '[', static_cast<int>(kind), ',', input.time, ',');
  assign != nullptr ? appendJsonString(out, assign->name) : append(out, sent->port);
  append(out, ',', assign != nullptr ? kNone : sent->message, ",[");
  const Literal& value = assign != nullptr ? assign->value : sent->payload;
  for (const Slot& slot : value.slots) append(out, &slot == value.slots.data() ? "" : ",", slot);
  out += ']';
  for (const auto& [at, text] : value.strings) {
    append(out, ',', at, ',');
    appendJsonString(out, text);
  }
  out += ']';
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

void appendInputsJson(std::string& out, const Program& program, const std::vector<Input>& inputs) {
  out += '[';
  for (const Input& input : inputs) {
    if (!input.is<InjectInput>() && !input.is<PushInput>()) continue;
    if (out.back() != '[') out += ',';
    appendInputJson(out, program, input);
  }
  out += ']';
}

std::string writeSetup(const Program& program, const PageSetup& setup) {
  std::string out = concat(R"({"seed":)", setup.spec.seed, R"(,"end":)", setup.spec.end,
                           setup.autoplay ? R"(,"autoplay":true)" : "", R"(,"standIns":[)");
  for (const Index& part : setup.spec.standIns) append(out, &part == setup.spec.standIns.data() ? "" : ",", part);
  out += R"(],"plots":[)";
  for (const std::string& name : setup.plots) {
    if (&name != setup.plots.data()) out += ',';
    appendJsonString(out, name);
  }
  if (setup.spec.isRecording) {
    out += R"(],"recording":[)";
    for (const Input& input : setup.spec.inputs) {
      if (&input != setup.spec.inputs.data()) out += ',';
      appendRecorded(out, program, input);
    }
    return out + "]}";
  }
  // The inputs travel as text, so that they are read by the reader of saved inputs and no other.
  std::string inputs;
  appendInputsJson(inputs, program, setup.spec.inputs);
  out += R"(],"inputs":)";
  appendJsonString(out, inputs);
  out += '}';
  return out;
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
