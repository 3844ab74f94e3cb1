// The process's own streams and signals. Every program goes through here, so that all treat a closed pipe, a full disk
// and Ctrl-C alike.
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

// For ending a command whose only reader has gone.
struct OutputClosed {};

// Makes a failed write an error instead of a signal, and keeps a file from taking the place of a closed stream.
void guardStreams();

// From here on, Ctrl-C and SIGTERM only set `wasInterrupted`, so that a command can finish its output.
// A second one ends the process.
void catchSignals();
bool wasInterrupted();
// Between these two calls, a signal that ends the process removes the file first. `path` must stay as it is.
void beginTemporary(const std::string& path);
void endTemporary(const std::string& path);

// Standard output, buffered. Append to `text()`, then call `written()`.
class Output {
 public:
  std::string& text() { return buffer_; }
  void written() {
    if (buffer_.size() >= kBufferBytes) flush();
  }
  // Throws a std::system_error when the disk is full.
  void flush();
  // Whoever read it has gone, as `head` does. What is written from then on is dropped.
  [[nodiscard]] bool isClosed() const { return isClosed_; }

 private:
  static constexpr std::size_t kBufferBytes = 1U << 16U;
  std::string buffer_;
  bool isClosed_ = false;
};

void printError(std::string_view text);
// One line, as `archec: warning: …`.
void printMessage(std::string_view label, std::string_view message);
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
