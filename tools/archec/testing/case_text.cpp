// A failure always ends with the command that runs it again, which repeats each flag that can change a result.
#include "tools/archec/testing/case_text.h"

#include "engine/base/text.h"
#include "engine/program/unsimulated.h"
#include "tools/host/shell.h"

namespace arche {
namespace {

void addIndented(std::string& lines, std::string_view line) {
  lines += "    ";
  appendPrintable(lines, line);
  lines += '\n';
}

}  // namespace

std::string caseLine(const TestCase& testCase, bool passed) {
  std::string line = passed ? "✓ " : "✗ ";
  appendPrintable(line, concat(testCase.plan, testCase.isPlainRun() ? "" : " ", testCase.id,
                               testCase.title.empty() ? "" : " ", testCase.title));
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

std::string reproducingCommand(const SimOptions& options, const TestCase& testCase, std::uint64_t seed,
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
  if (options.plant.isBuiltIn) command += " --mujoco";
  if (options.plant.timeout) add("--plant-timeout", durationText(*options.plant.timeout));

  if (options.length && !testCase.hasOwnLength) add("--for", durationText(*options.length));
  if (!testCase.isPlainRun()) {
    command += " --test";
    add("--case", ambiguous.contains(testCase.id) ? concat(testCase.plan, '/', testCase.id) : testCase.id);
  }
  return concat(command, " --seed ", seed);
}

std::string failureLines(const CaseResult& result, const std::string& command) {
  std::string lines;
  if (!result.error.text.empty()) addIndented(lines, "error: " + result.error.text);
  if (!result.miss.text.empty()) addIndented(lines, result.miss.text);
  for (const CheckResult& check : result.checks) {
    if (!check.ok && check.reason != result.error.text)
      addIndented(lines, concat(check.check->place, ": ", check.reason));
  }
  addIndented(lines, "reproduce: " + command);
  return lines;
}

std::string reservationLines(const Program& program, std::span<const Index> things) {
  std::string lines;
  for (const Index thing : things) addIndented(lines, unsimulatedLine(program, thing));
  return lines;
}

}  // namespace arche
