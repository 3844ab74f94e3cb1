// Uses fork and exec directly, because the child must get a process group of its own and, on Linux, die with its
// parent. Cases start their plants from several threads at once, which the code between the two calls must allow for.
#include "tools/host/child_process.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "engine/base/text.h"

namespace arche {
namespace {

// Both ends close when another program starts, and when this goes out of scope unless they were taken.
class Pipe {
 public:
  Pipe() {
    if (pipe(ends_.data()) != 0) throw std::system_error(errno, std::generic_category());
    for (const int end : ends_) fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) {
      if (end >= 0) close(end);
    }
  }

  [[nodiscard]] int readEnd() const { return ends_[0]; }
  [[nodiscard]] int writeEnd() const { return ends_[1]; }
  int takeReadEnd() { return take(ends_[0]); }
  int takeWriteEnd() { return take(ends_[1]); }

 private:
  static int take(int& end) {
    fcntl(end, F_SETFL, O_NONBLOCK);
    return std::exchange(end, -1);
  }

  std::array<int, 2> ends_{-1, -1};
};

// Other threads may have held locks at the fork, so this makes only system calls.
[[noreturn]] void becomeShell(const char* command, int input, int output) {
  setpgid(0, 0);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  fcntl(STDIN_FILENO, F_SETFD, 0);
  execl("/bin/sh", "sh", "-c", command, nullptr);
  constexpr int kCommandNotFound = 127;
  _exit(kCommandNotFound);
}

}  // namespace

ChildProcess::ChildProcess(const std::string& command) {
  // A fork on another thread must not catch these pipes before they are marked to close.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  Pipe toChild;
  Pipe fromChild;
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category());
  if (id_ == 0) becomeShell(command.c_str(), toChild.readEnd(), fromChild.writeEnd());
  setpgid(id_, id_);
  input_ = toChild.takeWriteEnd();
  output_ = fromChild.takeReadEnd();
}

ChildProcess::~ChildProcess() {
  closeInput();
  close(output_);
  // The child is reaped only now, so its number cannot have passed to another process.
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
}

std::size_t ChildProcess::unreadInput() const {
  int count = 0;
  return ioctl(input_, FIONREAD, &count) == 0 ? static_cast<std::size_t>(count) : 0;
}

void ChildProcess::closeInput() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

void ChildProcess::terminate() const { kill(-id_, SIGTERM); }

std::optional<std::string> ChildProcess::waitForEnd(std::chrono::milliseconds patience) const {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::chrono::microseconds pause = 50us;; pause = std::min<std::chrono::microseconds>(2 * pause, 4ms)) {
    siginfo_t ending{};
    if (waitid(P_PID, static_cast<id_t>(id_), &ending, WEXITED | WNOHANG | WNOWAIT) != 0) return "ended";
    if (ending.si_pid == id_) {
      if (ending.si_code == CLD_EXITED) return concat("exited with status ", ending.si_status);
      return concat("was killed by signal ", ending.si_status, " (", strsignal(ending.si_status), ')');
    }
    if (std::chrono::steady_clock::now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace arche
