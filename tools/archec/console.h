// The process's own streams and signals.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace arche {

enum ExitStatus : int {
  kExitOk = 0,
  kExitRunFailed = 1,
  kExitRefused = 2,
  kExitInterrupted = 130,
};

// Thrown when whoever reads standard output has gone, as `head` does.
struct OutputClosed {};

// From here on, Ctrl-C and SIGTERM only set `wasInterrupted`, so that a command can finish its output.
// A second one ends the process.
void catchSignals();
bool wasInterrupted();

// Standard output, buffered. Append to `text()`, then call `written()`.
class Output {
 public:
  std::string& text() { return buffer_; }
  void written() {
    if (buffer_.size() >= kBufferBytes) flush();
  }
  // Throws OutputClosed, or a std::system_error when the disk is full.
  void flush();

 private:
  static constexpr std::size_t kBufferBytes = 1U << 16U;
  std::string buffer_;
};

void printError(std::string_view text);
bool errorsHaveColour();

// One line on a terminal's standard error that says how far a long run has got. It shows only after a second.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  [[nodiscard]] bool isDue() const;
  void show(double fraction, std::string_view detail);

 private:
  std::chrono::steady_clock::time_point due_;
};

}  // namespace arche
