// Writes to the descriptors directly. stdio would hide which write failed and why, and a reader that has gone must be
// told from a disk that is full.
#include "tools/host/console.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "engine/base/text.h"

namespace arche {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): it mirrors the terminal's own state
bool progressIsShown = false;

// Gives 0, or the error's number.
int writeAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return errno;
    if (count < 0 && errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    }
    if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
  }
  return 0;
}

bool isCapableTerminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void clearProgress() {
  if (progressIsShown) writeAll(STDERR_FILENO, "\r\x1b[K");
  progressIsShown = false;
}

}  // namespace

void Output::flush() {
  if (buffer_.empty()) return;
  if (progressIsShown && isatty(STDOUT_FILENO) != 0) clearProgress();
  const int error = isClosed_ ? EPIPE : writeAll(STDOUT_FILENO, buffer_);
  buffer_.clear();
  isClosed_ = error == EPIPE;
  if (error != 0 && !isClosed_) throw std::system_error(error, std::generic_category(), "cannot write the output");
}

void printError(std::string_view text) {
  clearProgress();
  writeAll(STDERR_FILENO, text);
}

void printMessage(std::string_view label, std::string_view message) {
  std::string line = concat("archec: ", label, ": ");
  appendPrintable(line, message);
  printError(line + '\n');
}

bool errorsHaveColour() {
  const char* refused = std::getenv("NO_COLOR");
  return isCapableTerminal(STDERR_FILENO) && (refused == nullptr || *refused == '\0');
}

ProgressLine::ProgressLine()
    : due_(isCapableTerminal(STDERR_FILENO) ? std::chrono::steady_clock::now() + std::chrono::seconds(1)
                                            : std::chrono::steady_clock::time_point::max()) {}

ProgressLine::~ProgressLine() { clearProgress(); }

bool ProgressLine::isDue() const { return std::chrono::steady_clock::now() >= due_; }

void ProgressLine::show(double fraction, std::string_view detail) {
  due_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  writeAll(STDERR_FILENO, concat('\r', static_cast<int>(fraction * 100), "% ", detail, "\x1b[K"));
  progressIsShown = true;
}

}  // namespace arche
