// The form is private to one build, since a page carries the engine that reads it. It is therefore made for size, and
// makes no promise to other readers.
#include "engine/replay/page_setup.h"

#include <algorithm>
#include <array>
#include <map>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/program/saved_inputs.h"
#include "engine/program/stored_form.h"

namespace arche {
namespace {

const std::string& textOf(const Json& json) { return json.get_ref<const std::string&>(); }

// The first number of a recording's row.
enum RowKind : std::uint8_t { kInjectRow, kEmitRow, kReadingRow, kAssignRow, kFmuRow };

RowKind rowKindOf(const Input& input) {
  if (input.is<InjectInput>()) return kInjectRow;
  if (input.is<EmitInput>()) return kEmitRow;
  return input.is<ReadingInput>() ? kReadingRow : kAssignRow;
}

void writeFmuRow(JsonWriter& json, Time time, const FmuInput& fmu) {
  json.beginArray();
  for (const Slot number : std::array<Slot, 4>{kFmuRow, time, fmu.part, fmu.hasFailed ? 1 : 0}) json.value(number);
  json.array(fmu.outputs);
  if (!fmu.message.empty()) json.value(fmu.message);
  json.endArray();
}

// A recording has thousands of inputs, all checked when they were made, so each travels as a row of numbers:
// its kind, its time, what it goes to, its message, its slots and its strings. A push or a fault is rare, and is
// written as when it is saved.
void writeRecorded(JsonWriter& json, const Program& program, const Input& input) {
  if (input.is<PushInput>() || input.is<FaultInput>() || input.is<BodyInput>())
    return json.value(writeInputs(program, {&input, 1}));
  if (const auto* fmu = std::get_if<FmuInput>(&input.action)) return writeFmuRow(json, input.time, *fmu);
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
  if (row.is_string()) return readSavedInputs(program, names, textOf(row)).inputs.at(0);
  const int kind = row.at(0).get<int>();
  const Time time = row.at(1).get<Time>();
  Literal value;
  for (const Json& slot : row.at(4)) value.slots.push_back(slot.get<Slot>());
  if (kind == kFmuRow) {
    return {time, FmuInput{row.at(2).get<Index>(), std::move(value.slots), row.size() > 5 ? textOf(row.at(5)) : "",
                           row.at(3).get<int>() != 0}};
  }
  for (std::size_t i = 5; i < row.size(); i += 2) {
    value.strings.emplace_back(row.at(i).get<Index>(), row.at(i + 1).get<std::string>());
  }
  if (kind == kAssignRow) {
    const std::string& name = textOf(row.at(2));
    const Probe probe = names.probe(name);
    return {time, AssignInput{name, probe.part, probe.slot, probe.type, std::move(value)}};
  }
  MessageAtPort sent{row.at(2).get<Index>(), row.at(3).get<Index>(), std::move(value)};
  if (kind == kInjectRow) return {time, InjectInput{std::move(sent)}};
  if (kind == kEmitRow) return {time, EmitInput{std::move(sent)}};
  return {time, ReadingInput{std::move(sent)}};
}

// Its place, its request, and five numbers for each bound one, in a list for each direction.
void writeWiring(JsonWriter& json, const MujocoWiring* wiring) {
  if (wiring == nullptr) return json.null();
  json.beginArray();
  json.value(wiring->place);
  json.value(wiring->request);
  for (const auto* numbers : {&wiring->sensors, &wiring->actuators}) {
    json.array(*numbers, [&](const BoundNumber& number) {
      for (const Index each : {number.port, number.message, number.inPayload, number.type, number.device})
        json.value(each);
    });
  }
  json.endArray();
}

std::shared_ptr<const MujocoWiring> readWiring(const Json& row) {
  if (row.is_null()) return nullptr;
  MujocoWiring wiring{.place = row.at(0).get<Index>(), .request = textOf(row.at(1))};
  for (std::size_t side = 2; side < 4; ++side) {
    const Json& list = row.at(side);
    for (std::size_t i = 0; i < list.size();) {
      const auto next = [&] { return list.at(i++).get<Index>(); };
      (side == 2 ? wiring.sensors : wiring.actuators).push_back({next(), next(), next(), next(), next()});
    }
  }
  return std::make_shared<const MujocoWiring>(std::move(wiring));
}

// A case with a Program of its own carries it, unless an earlier case has.
void writeCases(JsonWriter& json, const Program& program, const std::vector<TestCase>& cases) {
  std::vector<const Program*> programs{&program};
  json.array(cases, [&](const TestCase& each) {
    const auto row = static_cast<std::size_t>(std::ranges::find(programs, each.program.get()) - programs.begin());
    json.beginArray();
    row < programs.size() ? json.value(row) : json.value(writeProgramText(*programs.emplace_back(each.program.get())));
    json.value(writeCaseText(each));
    writeWiring(json, each.mujoco.get());
    for (const Action& action : each.actions)
      json.array(action.inputs, [&](const Input& input) { writeRecorded(json, *each.program, input); });
    json.endArray();
  });
}

std::vector<TestCase> readCases(const std::shared_ptr<const Program>& program, const Json& list) {
  std::vector<std::shared_ptr<const Program>> programs{program};
  std::map<const Program*, Names> namesByProgram;
  std::vector<TestCase> cases(list.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Json& row = list.at(i);
    TestCase& each = cases[i];
    if (row.at(0).is_string()) programs.push_back(std::make_shared<const Program>(readProgramText(textOf(row.at(0)))));
    each.program = row.at(0).is_string() ? programs.back() : programs.at(row.at(0).get<Index>());
    readCaseText(textOf(row.at(1)), each);
    each.mujoco = readWiring(row.at(2));
    const Names& names = namesByProgram.try_emplace(each.program.get(), *each.program).first->second;
    for (Check& check : each.checks) check.condition.resolve(names);
    for (Reaction& reaction : each.reactions) reaction.condition.resolve(names);
    for (std::size_t next = 0; next < each.actions.size(); ++next) {
      Action& action = each.actions[next];
      action.choice.resolve(names);
      action.value.resolve(names);
      for (const Json& input : row.at(next + 3)) action.inputs.push_back(readRecorded(*each.program, names, input));
    }
  }
  return cases;
}

void readIndices(const Json& document, const char* key, std::vector<Index>& indices) {
  for (const Json& index : document.at(key)) indices.push_back(index.get<Index>());
}

}  // namespace

std::string writeSetup(const Program& program, const PageSetup& setup) {
  const RunSpec& spec = setup.spec;
  JsonWriter json;
  json.beginObject();
  json.key("seed").value(spec.seed);
  json.key("end").value(spec.end);
  if (setup.autoplay) json.key("autoplay").value(true);
  writeWiring(json.key("mujoco"), spec.mujoco.get());
  json.key("standIns").array(spec.standIns);
  json.key("startChanges").array(spec.startChanges, [&](const DataChange& change) {
    json.array(std::vector<Slot>{change.slot, change.value});
  });
  json.key("plots").array(setup.plots);
  if (spec.isRecording)
    json.key("recording").array(spec.inputs, [&](const Input& input) { writeRecorded(json, program, input); });
  // The inputs travel as text, so that they are read by the reader of saved inputs and no other.
  json.key("inputs").value(
      writeSavedInputs(program, {spec.isRecording ? std::vector<Input>() : spec.inputs, spec.chance}));
  json.key("fixed").array(setup.paramUses.fixed);
  json.key("copiedFrom").array(setup.paramUses.copiedFrom);
  json.key("copiedTo").array(setup.paramUses.copiedTo);
  writeCases(json.key("cases"), program, setup.cases);
  json.key("caseInputs").value(setup.caseInputs);
  json.key("outcome").value(setup.outcome);
  json.endObject();
  return json.take();
}

PageSetup readSetup(const std::shared_ptr<const Program>& program, std::string_view json) {
  const Json document = parseJson(json);
  PageSetup setup;
  RunSpec& spec = setup.spec;
  spec.seed = document.at("seed").get<std::uint64_t>();
  spec.end = document.at("end").get<Time>();
  setup.autoplay = document.contains("autoplay");
  spec.mujoco = readWiring(document.at("mujoco"));
  readIndices(document, "standIns", spec.standIns);
  for (const Json& change : document.at("startChanges"))
    spec.startChanges.push_back({change.at(0).get<Index>(), change.at(1).get<Slot>()});
  for (const Json& name : document.at("plots")) setup.plots.push_back(textOf(name));
  const Names names(*program);
  SavedInputs saved = readSavedInputs(*program, names, textOf(document.at("inputs")));
  spec.inputs = std::move(saved.inputs);
  spec.chance = saved.chance;
  spec.isRecording = document.contains("recording");
  if (spec.isRecording) {
    for (const Json& row : document.at("recording")) spec.inputs.push_back(readRecorded(*program, names, row));
  }
  readIndices(document, "fixed", setup.paramUses.fixed);
  readIndices(document, "copiedFrom", setup.paramUses.copiedFrom);
  readIndices(document, "copiedTo", setup.paramUses.copiedTo);
  setup.cases = readCases(program, document.at("cases"));
  setup.caseInputs = textOf(document.at("caseInputs"));
  setup.outcome = textOf(document.at("outcome"));
  return setup;
}

}  // namespace arche
