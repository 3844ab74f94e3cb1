#include "tools/archec/testing/case_text.h"

#include <array>

#include "engine/base/text.h"
#include "tools/host/shell.h"
#include "tools/host/unsimulated.h"

namespace arche {
namespace {

// An empty text is null.
void appendMember(std::string& out, std::string_view key, std::string_view text) {
  append(out, ",\"", key, "\":");
  text.empty() ? append(out, "null") : appendJsonString(out, text);
}

void appendCheckJson(std::string& out, const CheckResult& result) {
  const Check& check = *result.check;
  out += R"({"text":)";
  appendJsonString(out, check.text);
  append(out, R"(,"ok":)", result.ok ? "true" : "false", R"(,"t":)", result.time);
  if (check.kind != Expectation::At) append(out, R"(,"from":)", check.from, R"(,"to":)", check.to);
  appendMember(out, "at", check.place);
  out += R"(,"values":{)";
  for (const ValueRead& value : result.values) {
    if (out.back() != '{') out += ',';
    appendJsonString(out, value.name);
    append(out, ':', value.json);
  }
  out += "}}";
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
  std::string command = "archec sim " + shellWord(options.file);
  const auto add = [&command](std::string_view flag, const std::string& value) {
    if (!value.empty()) append(command, ' ', flag, ' ', shellWord(value));
  };
  add("--system", options.selection.system);
  add("--keyframe", options.selection.keyframe);
  for (const std::string& setting : options.selection.settings) add("--set", setting);
  add("--inputs", options.inputsFile);
  for (const std::string& send : options.sends) add("--send", send);
  for (const std::string& push : options.pushes) add("--push", push);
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
  append(out, R"({"plan":")", testCase.plan, R"(","id":")", testCase.id, R"(","title":)");
  appendJsonString(out, testCase.title);
  out += R"(,"seed":)";
  const auto seed = static_cast<Slot>(result.seed);
  ValuePrinter(*testCase.program, {}).appendJson(out, kUint64, &seed);
  appendMember(out, "verdict", kVerdicts[static_cast<std::size_t>(result.verdict())]);
  appendMember(out, "reason", result.reason());
  appendMember(out, "reproduce", command);
  out += R"(,"notSimulated":)";
  appendUnsimulatedJson(out, *testCase.program, result.notSimulated);
  out += R"(,"checks":[)";
  for (const CheckResult& check : result.checks) {
    if (&check != result.checks.data()) out += ',';
    appendCheckJson(out, check);
  }
  out += "]}";
}

}  // namespace arche
