// Splits a flag's text into words. The checks are the engine's, so an input is refused in the same words here, in a
// saved file and in the page.
#include "tools/archec/input_flags.h"

#include <algorithm>
#include <cstdlib>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "tools/archec/plant_command.h"
#include "tools/host/console.h"
#include "tools/host/flag_values.h"
#include "tools/host/naming.h"

namespace arche {
namespace {

// A payload's brace also ends a word, as in `PING{"n":1}`.
std::string takeWord(std::string_view& text) {
  text = trimmed(text);
  const std::size_t length = std::min(text.find_first_of(" \t\n{"), text.size());
  std::string word(text.substr(0, length));
  text = trimmed(text.substr(length));
  return word;
}

Input readSend(const Program& program, const Names& names, std::string_view text) {
  const std::string time = takeWord(text);
  const std::string port = takeWord(text);
  const std::string message = takeWord(text);
  if (message.empty()) throw Refusal(R"(write the time, the port and the message, as in '5ms part.port MSG {"n":7}')");
  const Time at = readRunTime(time);
  return {at, injectInput(program, names, port, message, parseJson(text.empty() ? "{}" : text))};
}

Input readPush(const Program& program, const Names& names, std::string_view text) {
  const std::string time = takeWord(text);
  const std::string name = takeWord(text);
  // A force on a body may have spaces inside its brackets.
  const std::size_t bracketed = text.starts_with('[') ? text.find(']') + 1 : 0;
  const std::string amount = bracketed > 0 ? std::string(text.substr(0, bracketed)) : takeWord(text);
  text.remove_prefix(bracketed);
  const std::string duration = takeWord(text);
  if (amount.empty() || !text.empty()) {
    throw Refusal("write the time, the source, the amount and any duration, as in '5ms part.name 2.5 1ms'");
  }
  const Time at = readRunTime(time);
  if (amount.starts_with('[')) {
    Json described{{"kind", "force"}, {"body", name}, {"force", parseJson(amount)}};
    if (!duration.empty()) described["duration"] = readRunTime(duration);
    return {at, bodyInput(program, described)};
  }
  char* end = nullptr;
  const double value = std::strtod(amount.c_str(), &end);
  if (*end != '\0') throw Refusal(concat("the amount `", amount, "` is not a number such as 2.5"));
  return {at, pushInput(program, names, name, value, duration.empty() ? kNever : readRunTime(duration))};
}

// As a test plan writes it, or with spaces in place of the brackets and commas.
Input readFault(const Program& program, const Names& names, std::string_view written) {
  std::string spaced(written);
  std::ranges::replace_if(spaced, [](char c) { return c == '(' || c == ')' || c == ',' || c == '{'; }, ' ');
  std::string_view text = spaced;
  const std::string time = takeWord(text);
  const std::string name = takeWord(text);
  if (name.empty()) throw Refusal("write the time, the fault and what it befalls, as in '2s crash node[2]'");
  const Time at = readRunTime(time);
  const FaultKind kind = faultKindNamed(name);
  std::vector<std::string> targets;
  while (!text.empty()) targets.push_back(takeWord(text));
  if (kind != FaultKind::Stuck || targets.size() != 2) return {at, faultInput(program, names, kind, targets)};
  // An enum's value needs no quotes.
  const std::string& word = targets[1];
  const Json value = Json::accept(word) ? parseJson(word) : Json(word.substr(word.rfind('.') + 1));
  return {at, faultInput(program, names, kind, {targets[0]}, &value)};
}

}  // namespace

SavedInputs gatherInputs(const Program& program, const SimOptions& options) {
  if (options.inputsFile.empty() && options.sends.empty() && options.pushes.empty() && options.faults.empty())
    return {};
  const Names names(program);
  SavedInputs given;
  std::vector<Input>& inputs = given.inputs;
  if (!options.inputsFile.empty()) {
    given = naming(options.inputsFile, [&] { return readSavedInputs(program, names, options.savedInputs); });
  }
  const auto add = [&](std::string_view flag, const std::vector<std::string>& values, auto read) {
    for (const std::string& value : values) {
      const std::string text = decodeText(value, NoBreakSpaces::KeepInStrings).text;
      inputs.push_back(naming(concat(flag, " '", text, '\''), [&] { return read(program, names, text); }));
    }
  };
  add("--send", options.sends, readSend);
  add("--push", options.pushes, readPush);
  add("--fault", options.faults, readFault);
  sortByTime(inputs);
  return given;
}

Surroundings surroundingsOf(const SimOptions& options) {
  return {[&options](const Program& program) { return gatherInputs(program, options); },
          [&options](const TestCase& each) {
            return PlantLauncher(options.plant, *each.program, each.plant.get(), each.startChanges).launch();
          },
          [&options](const TestCase& each) {
            return options.launchFmus ? options.launchFmus(*each.program, each.length) : nullptr;
          }};
}

std::uint64_t seedOf(const Program& program, const SimOptions& options, const SavedInputs& given) {
  return options.seed.value_or(given.seed.value_or(program.seed));
}

void warnOfLateInput(const std::vector<Input>& inputs, Time end, const SimOptions& options) {
  if (inputs.empty() || inputs.back().time <= end) return;
  printMessage("warning",
               concat("an input at ", durationText(inputs.back().time), " comes after the end, at ", durationText(end),
                      options.runsTests() ? "; a case is as long as its timeline" : "; lengthen the run with --for"));
}

}  // namespace arche
