// Runs archec's command line in process, where it is quick and the sanitizers see it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace arche::test {

struct CommandResult {
  int status = 0;
  std::string output;
  std::string errors;
};

// Runs in `folder`, with both streams captured.
CommandResult runArchec(const std::string& folder, const std::vector<std::string>& arguments);

// Splits at spaces, except between single quotes.
std::vector<std::string> splitArguments(std::string_view text);
std::vector<std::string> splitLines(std::string_view text);

}  // namespace arche::test
