// A failure always ends with the command that runs it again, which repeats each flag that can change a result.
#include "tools/archec/testing/case_text.h"

#include <array>

#include "engine/base/json_writer.h"
#include "engine/base/text.h"
#include "tools/host/shell.h"
#include "tools/host/unsimulated.h"

namespace arche {
namespace {

void writeCheck(JsonWriter& json, const CheckResult& result) {
  const Check& check = *result.check;
  json.beginObject();
  json.key("text").value(check.text);
  json.key("ok").value(result.ok);
  json.key("t").exactInteger(result.time);
  if (check.kind != Expectation::At) {
    json.key("from").exactInteger(check.from);
    json.key("to").exactInteger(check.to);
  }
  json.key("at").valueOrNull(check.place);
  json.key("values").beginObject();
  for (const ValueRead& value : result.values) json.key(value.name).next() += value.json;
  json.endObject();
  json.endObject();
}

void addIndented(std::string& lines, std::string_view line) {
  lines += "    ";
  appendPrintable(lines, line);
  lines += '\n';
}

}  // namespace

std::string caseLine(const TestCase& testCase, bool passed) {
  std::string line = passed ? "✓ " : "✗ ";
  appendPrintable(line, concat(testCase.plan, ' ', testCase.id, testCase.title.empty() ? "" : " ", testCase.title));
  return concat(line, " (", timeText(testCase.length), ')');
}

std::set<std::string> ambiguousIds(const std::vector<CheckedCase>& all) {
  std::set<std::string_view> seen;
  std::set<std::string> ambiguous;
  for (const CheckedCase& each : all) {
    if (!seen.insert(each.id()).second) ambiguous.insert(each.id());
  }
  return ambiguous;
}

std::string reproducingCommand(const SimOptions& options, const CaseResult& result,
                               const std::set<std::string>& ambiguous) {
  std::string command =
      concat(options.selection.platform == PlatformIs::On ? "archec run " : "archec sim ", shellWord(options.file));
  const auto add = [&command](std::string_view flag, const std::string& value) {
    if (!value.empty()) append(command, ' ', flag, ' ', shellWord(value));
  };
  add("--system", options.selection.system);
  add("--keyframe", options.selection.keyframe);
  for (const std::string& setting : options.selection.settings) add("--set", setting);
  add("--inputs", options.inputsFile);
  for (const std::string& send : options.sends) add("--send", send);
  for (const std::string& push : options.pushes) add("--push", push);
  for (const std::string& fault : options.faults) add("--fault", fault);
  add("--plant", options.plant.command);
  if (options.plant.timeout) add("--plant-timeout", durationText(*options.plant.timeout));

  const TestCase& testCase = *result.testCase;
  command += " --test";
  add("--case", ambiguous.contains(testCase.id) ? concat(testCase.plan, '/', testCase.id) : testCase.id);
  return concat(command, " --seed ", result.seed);
}

std::string failureLines(const CaseResult& result, const std::string& command) {
  std::string lines;
  if (!result.error.empty()) addIndented(lines, "error: " + result.error);
  if (!result.miss.empty()) addIndented(lines, result.miss);
  for (const CheckResult& check : result.checks) {
    if (!check.ok && check.reason != result.error) addIndented(lines, concat(check.check->place, ": ", check.reason));
  }
  addIndented(lines, "reproduce: " + command);
  return lines;
}

std::string reservationLines(const Program& program, std::span<const Index> things) {
  std::string lines;
  for (const Index thing : things) addIndented(lines, unsimulatedLine(program, thing));
  return lines;
}

void appendCaseJson(std::string& out, const CaseResult& result, const std::string& command) {
  constexpr std::array kVerdicts{"pass", "fail", "error"};
  const TestCase& testCase = *result.testCase;
  JsonWriter json(out);
  json.beginObject();
  json.key("plan").value(testCase.plan);
  json.key("id").value(testCase.id);
  json.key("title").value(testCase.title);
  json.key("seed").exactInteger(result.seed);
  json.key("verdict").value(kVerdicts[static_cast<std::size_t>(result.verdict())]);
  json.key("reason").valueOrNull(result.reason());
  json.key("reproduce").valueOrNull(command);
  appendUnsimulatedJson(json.key("notSimulated").next(), *testCase.program, result.notSimulated);
  json.key("checks").array(result.checks, [&](const CheckResult& check) { writeCheck(json, check); });
  json.endObject();
}

}  // namespace arche
