// Makes a test of each model in this folder, from the expectations in its comments. tests/README.md gives the format.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "tests/support/command.h"
#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

// One `//$` line and the expectations under it.
struct Command {
  std::string text;
  int status = 0;
  Lines kinds;
  Lines output;
  Lines finals;
  Lines said;
};

// A message that must point at a line: `where` is `file:line:`.
struct Mark {
  std::string where;
  std::string label;
  std::string text;

  [[nodiscard]] bool matches(const std::string& message) const {
    return message.starts_with(where) && message.find(label) != std::string::npos &&
           message.find(text) != std::string::npos;
  }
};

struct Expectations {
  std::vector<Command> commands;
  std::vector<Mark> marks;
};

constexpr std::string_view kLabels[] = {"error: ", "warning: ", "note: ", "not simulated: "};

void readDirective(std::vector<Command>& commands, std::string_view line) {
  const std::size_t length = std::min(line.find(' '), line.size());
  const std::string_view word = line.substr(0, length);
  const std::string rest(trimmed(line.substr(length)));
  if (word == "//$") commands.emplace_back().text = rest;
  if (commands.empty()) throw std::runtime_error(concat("a `//$` line must come before: ", line));
  Command& command = commands.back();
  if (word == "//|") {
    command.output.push_back(rest);
  } else if (word == "//=") {
    command.finals.push_back(rest);
  } else if (word == "//:exit") {
    command.status = std::stoi(rest);
  } else if (word == "//:only") {
    command.kinds = splitArguments(rest);
  } else if (word == "//:stderr") {
    command.said.push_back(rest);
  } else if (word != "//$") {
    throw std::runtime_error(concat("not a directive: ", line));
  }
}

Expectations readExpectations(const std::filesystem::path& path) {
  Expectations expected;
  int number = 0;
  for (const std::string& line : splitLines(readFile(path))) {
    ++number;
    if (line.starts_with("//") && line.find_first_of("$|=:") == 2) readDirective(expected.commands, line);
    for (const std::string_view label : kLabels) {
      const std::size_t at = line.find(concat("<< ", label));
      if (at == std::string::npos) continue;
      const std::size_t start = at + 3 + label.size();
      const std::string text(trimmed(line.substr(start, line.find("<< ", start) - start)));
      expected.marks.push_back({concat(path.filename().string(), ':', number, ':'), std::string(label), text});
    }
  }
  return expected;
}

// `NAME JSON`, or `NAME NUMBER +- TOLERANCE`.
void checkFinal(const Json& values, const std::string& expectation) {
  const std::string name = expectation.substr(0, expectation.find(' '));
  const std::string value = expectation.substr(name.size());
  ASSERT_TRUE(values.contains(name)) << name << " is not in " << values.dump();
  const std::size_t margin = value.find(" +- ");
  if (margin == std::string::npos) {
    EXPECT_EQ(values[name].dump(), parseJson(value).dump()) << name;
  } else {
    EXPECT_NEAR(values[name].get<double>(), std::stod(value), std::stod(value.substr(margin + 4))) << name;
  }
}

// The text trace has one line for each event of the JSON result, which says its kind.
Lines keepKinds(const Lines& lines, const Json& events, const Lines& kinds) {
  EXPECT_EQ(lines.size(), events.size());
  Lines kept;
  for (std::size_t i = 0; i < std::min(lines.size(), events.size()); ++i) {
    if (std::ranges::count(kinds, events[i]["kind"].get<std::string>()) > 0) kept.push_back(lines[i]);
  }
  return kept;
}

std::string joinTrimmed(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) append(text, trimmed(line), '\n');
  return text;
}

// Gives standard error.
std::string checkCommand(const std::filesystem::path& path, const Command& command) {
  SCOPED_TRACE("//$ " + command.text);
  Lines arguments = splitArguments(command.text);
  arguments.insert(arguments.begin() + (arguments.empty() ? 0 : 1), path.filename());
  const CommandResult result = runArchec(path.parent_path(), arguments);
  EXPECT_EQ(result.status, command.status) << result.errors;
  for (const std::string& text : command.said) EXPECT_THAT(result.errors, testing::HasSubstr(text));

  Lines output = splitLines(result.output);
  if (result.status == command.status && (!command.finals.empty() || !command.kinds.empty())) {
    arguments.emplace_back("--json");
    const Json document = parseJson(runArchec(path.parent_path(), arguments).output);
    for (const std::string& expectation : command.finals) checkFinal(document["final"], expectation);
    if (!command.kinds.empty()) output = keepKinds(output, document["events"], command.kinds);
  }
  if (!command.output.empty() || !command.kinds.empty()) {
    EXPECT_EQ(joinTrimmed(output), joinTrimmed(command.output));
  }
  return result.errors;
}

// Every mark has its message, and every message about a line of this file has its mark.
void checkMarks(const std::string& file, const std::vector<Mark>& marks, const Lines& messages) {
  for (const Mark& mark : marks) {
    EXPECT_TRUE(std::ranges::any_of(messages, [&](const std::string& message) { return mark.matches(message); }))
        << "missing: " << mark.where << ' ' << mark.label << mark.text;
  }
  for (const std::string& message : messages) {
    if (!message.starts_with(file + ':') || message[file.size() + 1] == ' ') continue;
    EXPECT_TRUE(std::ranges::any_of(marks, [&](const Mark& mark) { return mark.matches(message); }))
        << "not expected: " << message;
  }
}

class Models : public testing::TestWithParam<std::string> {};

TEST_P(Models, DoWhatTheirCommentsSay) {
  const std::filesystem::path path = projectPath(GetParam());
  const Expectations expected = readExpectations(path);
  const bool expectsSomething = std::ranges::any_of(expected.commands, [&](const Command& command) {
    return command.output.size() + command.kinds.size() + command.finals.size() + command.said.size() +
               expected.marks.size() >
           0;
  });
  ASSERT_TRUE(expectsSomething) << "a model that is only imported belongs in a folder named `parts`";
  std::string errors;
  for (const Command& command : expected.commands) errors += checkCommand(path, command);
  checkMarks(path.filename(), expected.marks, splitLines(errors));
}

Lines testModels() {
  Lines paths = modelsUnder("tests/models");
  std::erase_if(paths, [](const std::string& path) { return path.find("/parts/") != std::string::npos; });
  return paths;
}

INSTANTIATE_TEST_SUITE_P(, Models, testing::ValuesIn(testModels()),
                         [](const testing::TestParamInfo<std::string>& each) { return testNameOf(each.param); });

}  // namespace
}  // namespace arche::test
