#include "engine/replay/setup.h"

#include "engine/program/json.h"
#include "engine/program/text.h"

namespace arche {

void appendInputsJson(std::string& out, const Program& program, const std::vector<Input>& inputs) {
  out += '[';
  for (const Input& input : inputs) {
    if (&input != inputs.data()) out += ',';
    appendInputJson(out, program, input);
  }
  out += ']';
}

std::string writeSetup(const Program& program, const RunSetup& setup) {
  // The inputs travel as text, so that they are read by the reader of saved inputs and no other.
  std::string inputs;
  appendInputsJson(inputs, program, setup.inputs);
  std::string out = concat(R"({"seed":)", setup.seed, R"(,"end":)", setup.end, R"(,"standIns":[)");
  for (const Index& part : setup.standIns) append(out, &part == setup.standIns.data() ? "" : ",", part);
  out += R"(],"plots":[)";
  for (const std::string& name : setup.plots) {
    if (&name != setup.plots.data()) out += ',';
    appendJsonString(out, name);
  }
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
  for (const Json& part : document.at("standIns")) setup.standIns.push_back(part.get<Index>());
  for (const Json& name : document.at("plots")) setup.plots.push_back(name.get<std::string>());
  setup.inputs = readInputs(program, Names(program), document.at("inputs").get_ref<const std::string&>());
  return setup;
}

}  // namespace arche
