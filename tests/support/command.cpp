#include "tests/support/command.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include "tools/archec/commands.h"

namespace arche::test {
namespace {

// Sends a descriptor to a nameless file for as long as it lives.
class Capture {
 public:
  explicit Capture(int descriptor) : descriptor_(descriptor), saved_(dup(descriptor)), file_(std::tmpfile()) {
    if (file_ == nullptr) throw std::runtime_error("cannot make a temporary file");
    std::fflush(nullptr);
    dup2(fileno(file_), descriptor_);
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    dup2(saved_, descriptor_);
    close(saved_);
    std::fclose(file_);
  }

  [[nodiscard]] std::string text() const {
    std::string bytes(lseek(descriptor_, 0, SEEK_END), '\0');
    bytes.resize(pread(descriptor_, bytes.data(), bytes.size(), 0));
    return bytes;
  }

 private:
  int descriptor_;
  int saved_;
  std::FILE* file_;
};

}  // namespace

CommandResult runArchec(const std::string& folder, const std::vector<std::string>& arguments) {
  std::vector<const char*> words{"archec"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  const Capture output(STDOUT_FILENO);
  const Capture errors(STDERR_FILENO);
  const int status = runCommandLine(static_cast<int>(words.size()), words.data(), "0.0.0");
  // Ctrl-C should end the tests, not only the next run.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  std::filesystem::current_path(before);
  return {status, output.text(), errors.text()};
}

std::vector<std::string> splitArguments(std::string_view text) {
  std::vector<std::string> words;
  bool isQuoted = false;
  bool isInWord = false;
  for (const char letter : text) {
    const bool separates = letter == ' ' && !isQuoted;
    if (!separates && !isInWord) words.emplace_back();
    isInWord = !separates;
    if (letter == '\'') {
      isQuoted = !isQuoted;
    } else if (isInWord) {
      words.back() += letter;
    }
  }
  return words;
}

std::vector<std::string> splitLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return lines;
}

}  // namespace arche::test
