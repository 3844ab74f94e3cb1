// The signals of a native process. wasm/archec/process.cpp takes this file's place in the npm package.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "tools/host/console.h"

namespace arche {
namespace {

// More than a command has open at once: two series, a page and a report.
constexpr std::size_t kMostTemporaries = 8;

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else
volatile std::sig_atomic_t interrupted = 0;
std::array<std::atomic<const char*>, kMostTemporaries> temporaries{};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void endBy(int signal) {
  for (const std::atomic<const char*>& temporary : temporaries) {
    if (const char* path = temporary.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void onInterrupt(int signal) {
  if (interrupted != 0) endBy(signal);
  interrupted = 1;
}

void replaceTemporary(const char* old, const char* replacement) {
  for (std::atomic<const char*>& temporary : temporaries) {
    if (const char* expected = old; temporary.compare_exchange_strong(expected, replacement)) return;
  }
}

void ignoreFailedWrites() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace

void guardStreams() {
  ignoreFailedWrites();
  // A new file gets the lowest free number, so after `>&-` it would get the trace too. Each of these is opened the
  // wrong way round, so that using it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void catchSignals() {
  std::signal(SIGINT, onInterrupt);
  std::signal(SIGTERM, onInterrupt);
  ignoreFailedWrites();
}

bool wasInterrupted() { return interrupted != 0; }

void beginTemporary(const std::string& path) {
  replaceTemporary(nullptr, path.c_str());
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    // One that is caught or ignored, as under `nohup`, stays so.
    struct sigaction present{};
    if (sigaction(signal, nullptr, &present) == 0 && present.sa_handler == SIG_DFL) std::signal(signal, endBy);
  }
}

void endTemporary(const std::string& path) { replaceTemporary(path.c_str(), nullptr); }

}  // namespace arche
