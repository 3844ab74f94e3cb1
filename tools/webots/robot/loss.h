// When Webots dies, libController never returns from the call that it is in: over a local socket it exits the process,
// and over TCP it spins. What is here notices both, says why, finishes the output and exits with 1.
#pragma once

#include <condition_variable>
#include <ctime>
#include <functional>
#include <string_view>
#include <thread>

namespace arche::webots {

// Lasts as long as one call into libController.
class LibraryCall {
 public:
  explicit LibraryCall(const char* function);
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
  ~LibraryCall();
};

// What must still be done if Webots is lost while this exists, since no stack unwinds then. The newest is done first.
// It runs on another thread, while the robot's is held in the library, and must not call the library.
class OnLoss {
 public:
  using Action = std::function<void(std::string_view why)>;

  explicit OnLoss(Action action);
  OnLoss(const OnLoss&) = delete;
  OnLoss& operator=(const OnLoss&) = delete;
  ~OnLoss();
};

// Watches the thread that makes it for a call that spins. One that waits for a paused Webots uses no processor time.
class SpinWatch {
 public:
  SpinWatch();
  SpinWatch(const SpinWatch&) = delete;
  SpinWatch& operator=(const SpinWatch&) = delete;
  ~SpinWatch();

 private:
  void watch(clockid_t clock);

  std::condition_variable ending_;
  bool isEnding_ = false;
  std::thread thread_;
};

}  // namespace arche::webots
