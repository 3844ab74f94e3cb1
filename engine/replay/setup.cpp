#include "engine/replay/setup.h"

#include "engine/base/json.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// A recording has thousands of inputs, all checked when they were made, so each travels as a row of numbers:
// its kind, its time, what it goes to, its slots and its strings. A push is rare, and is written as when it is saved.
void appendRecorded(std::string& out, const Program& program, const Input& input) {
  if (input.kind == Input::Kind::Push) {
    std::string saved = "[";
    appendInputJson(saved, program, input);
    return appendJsonString(out, saved + ']');
  }
  append(out, '[', static_cast<int>(input.kind), ',', input.time, ',');
  input.kind == Input::Kind::Assign ? appendJsonString(out, input.name) : append(out, input.port);
  append(out, ',', input.message, ",[");
  for (const Slot& slot : input.value.slots) append(out, &slot == input.value.slots.data() ? "" : ",", slot);
  out += ']';
  for (const auto& [at, text] : input.value.strings) {
    append(out, ',', at, ',');
    appendJsonString(out, text);
  }
  out += ']';
}

Input readRecorded(const Program& program, const Names& names, const Json& row) {
  if (row.is_string()) return readInputs(program, names, row.get_ref<const std::string&>()).at(0);
  Input input{.kind = static_cast<Input::Kind>(row.at(0).get<int>()), .time = row.at(1).get<Time>()};
  if (input.kind == Input::Kind::Assign) {
    input.name = row.at(2).get<std::string>();
    input.probe = names.probe(input.name);
  } else {
    input.port = row.at(2).get<Index>();
  }
  input.message = row.at(3).get<Index>();
  for (const Json& slot : row.at(4)) input.value.slots.push_back(slot.get<Slot>());
  for (std::size_t i = 5; i < row.size(); i += 2) {
    input.value.strings.emplace_back(row.at(i).get<Index>(), row.at(i + 1).get<std::string>());
  }
  return input;
}

}  // namespace

void appendInputsJson(std::string& out, const Program& program, const std::vector<Input>& inputs) {
  out += '[';
  for (const Input& input : inputs) {
    if (input.kind != Input::Kind::Inject && input.kind != Input::Kind::Push) continue;
    if (out.back() != '[') out += ',';
    appendInputJson(out, program, input);
  }
  out += ']';
}

std::string writeSetup(const Program& program, const RunSetup& setup) {
  std::string out = concat(R"({"seed":)", setup.seed, R"(,"end":)", setup.end,
                           setup.autoplay ? R"(,"autoplay":true)" : "", R"(,"standIns":[)");
  for (const Index& part : setup.standIns) append(out, &part == setup.standIns.data() ? "" : ",", part);
  out += R"(],"plots":[)";
  for (const std::string& name : setup.plots) {
    if (&name != setup.plots.data()) out += ',';
    appendJsonString(out, name);
  }
  if (setup.isRecording) {
    out += R"(],"recording":[)";
    for (const Input& input : setup.inputs) {
      if (&input != setup.inputs.data()) out += ',';
      appendRecorded(out, program, input);
    }
    return out + "]}";
  }
  // The inputs travel as text, so that they are read by the reader of saved inputs and no other.
  std::string inputs;
  appendInputsJson(inputs, program, setup.inputs);
  out += R"(],"inputs":)";
  appendJsonString(out, inputs);
  out += '}';
  return out;
}

RunSetup readSetup(const Program& program, std::string_view json) {
  const Json document = parseJson(json);
  RunSetup setup;
  setup.seed = document.at("seed").get<std::uint64_t>();
  setup.end = document.at("end").get<Time>();
  setup.autoplay = document.contains("autoplay");
  for (const Json& part : document.at("standIns")) setup.standIns.push_back(part.get<Index>());
  for (const Json& name : document.at("plots")) setup.plots.push_back(name.get<std::string>());
  const Names names(program);
  setup.isRecording = document.contains("recording");
  if (setup.isRecording) {
    for (const Json& row : document.at("recording")) setup.inputs.push_back(readRecorded(program, names, row));
  } else {
    setup.inputs = readInputs(program, names, document.at("inputs").get_ref<const std::string&>());
  }
  return setup;
}

}  // namespace arche
