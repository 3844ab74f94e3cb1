// The signals of a native process. wasm/archec/process.cpp takes this file's place in the npm package.
#include <csignal>
#include <cstdlib>

#include "tools/archec/console.h"

namespace arche {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else
volatile std::sig_atomic_t interrupted = 0;

void onInterrupt(int signal) {
  if (interrupted != 0) std::_Exit(128 + signal);
  interrupted = 1;
}

}  // namespace

void catchSignals() {
  std::signal(SIGINT, onInterrupt);
  std::signal(SIGTERM, onInterrupt);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool wasInterrupted() { return interrupted != 0; }

}  // namespace arche
