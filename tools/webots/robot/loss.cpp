// An exit from inside the library is caught by the destructor of a thread's own object. A spin is caught by a second
// thread, which watches the processor time that one call takes.
#include "tools/webots/robot/loss.h"

#include <pthread.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <ranges>
#include <utility>
#include <vector>

#include "tools/host/console.h"
#include "tools/webots/robot/log.h"

namespace arche::webots {
namespace {

// The library is one for the whole process, so this is too.
struct LibraryState {
  std::mutex mutex;
  const char* function = nullptr;  // of the call under way
  std::uint64_t calls = 0;
  std::vector<OnLoss::Action> onLoss;
};

LibraryState& libraryState() {
  static LibraryState state;
  return state;
}

// The mutex is held, so the robot's thread cannot come back from the library meanwhile.
[[noreturn]] void leaveWithoutWebots(const LibraryState& state) {
  const std::string_view why =
      std::string_view(state.function) == "wb_robot_init"
          ? "cannot attach to Webots; start it with a world whose Robot has `controller \"<extern>\"`, or set "
            "WEBOTS_CONTROLLER_URL to choose one"
          : "the connection to Webots was lost; start Webots again, then this controller";
  writeLogLine(Level::Error, why);
  for (const OnLoss::Action& action : std::views::reverse(state.onLoss)) {
    try {
      action(why);
    } catch (const OutputClosed&) {
      continue;  // nobody is left to read it
    } catch (const std::exception& error) {
      writeLogLine(Level::Error, error.what());
    }
  }
  std::_Exit(kExitRunFailed);
}

// `exit` destroys its thread's own objects before anything else, so the rest of the program is still whole then.
struct ExitTrap {
  ExitTrap() = default;
  ExitTrap(const ExitTrap&) = delete;
  ExitTrap& operator=(const ExitTrap&) = delete;
  ~ExitTrap() {
    LibraryState& state = libraryState();
    const std::scoped_lock lock(state.mutex);
    // Zenoh's own objects on this thread may be gone, and it would abort for want of them.
    if (state.function != nullptr) std::thread([&state] { leaveWithoutWebots(state); }).join();
  }
};

std::chrono::nanoseconds timeOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

LibraryCall::LibraryCall(const char* function) {
  thread_local const ExitTrap kTrap;
  LibraryState& state = libraryState();
  const std::scoped_lock lock(state.mutex);
  state.function = function;
  ++state.calls;
}

LibraryCall::~LibraryCall() {
  const std::scoped_lock lock(libraryState().mutex);
  libraryState().function = nullptr;
}

OnLoss::OnLoss(Action action) { libraryState().onLoss.push_back(std::move(action)); }

OnLoss::~OnLoss() { libraryState().onLoss.pop_back(); }

SpinWatch::SpinWatch() {
  // macOS has no clock for another thread.
#ifndef __APPLE__
  clockid_t clock{};
  if (pthread_getcpuclockid(pthread_self(), &clock) == 0) thread_ = std::thread(&SpinWatch::watch, this, clock);
#endif
}

SpinWatch::~SpinWatch() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(libraryState().mutex);
    isEnding_ = true;
  }
  ending_.notify_one();
  thread_.join();
}

void SpinWatch::watch(clockid_t clock) {
  constexpr std::chrono::milliseconds kBetweenLooks{100};
  // Of processor time. A step that receives large images takes some milliseconds.
  constexpr std::chrono::seconds kLongestCall{2};
  LibraryState& state = libraryState();
  std::uint64_t call = 0;
  std::chrono::nanoseconds firstSeen{};
  std::unique_lock lock(state.mutex);
  while (!ending_.wait_for(lock, kBetweenLooks, [this] { return isEnding_; })) {
    if (state.function == nullptr) continue;
    if (std::exchange(call, state.calls) != state.calls) firstSeen = timeOn(clock);
    if (timeOn(clock) - firstSeen > kLongestCall) leaveWithoutWebots(state);
  }
}

}  // namespace arche::webots
