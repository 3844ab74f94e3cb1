// A shell command with pipes to its standard input and output. It runs in a process group of its own, so that
// whatever it starts can be ended with it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

namespace arche {

class ChildProcess {
 public:
  // Throws a std::system_error.
  explicit ChildProcess(const std::string& command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Kills whatever is left of the group.
  ~ChildProcess();

  // Neither blocks.
  [[nodiscard]] int input() const { return input_; }
  [[nodiscard]] int output() const { return output_; }
  // How many of the bytes written to it have not been read; 0 where the system does not say.
  [[nodiscard]] std::size_t unreadInput() const;
  void closeInput();
  // Asks the group to end, with SIGTERM.
  void terminate() const;
  // How it ended, such as "exited with status 3"; nothing when it still runs after `patience`.
  [[nodiscard]] std::optional<std::string> waitForEnd(std::chrono::milliseconds patience) const;

 private:
  pid_t id_ = -1;
  int input_ = -1;
  int output_ = -1;
};

}  // namespace arche
