// Carries the plant protocol's lines over a child's pipes. A plant may hang, crash or write without end, so nothing
// here blocks: every wait has a deadline, and also watches for Ctrl-C and for the child's death.
#include "tools/archec/plant_command.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/drive/plant/bindings_json.h"
#include "engine/drive/plant/line_plant.h"
#include "tools/host/child_process.h"
#include "tools/host/console.h"
#include "tools/host/shell.h"

namespace arche {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// The name of a file is taken whole, spaces and all. Anything else is for the shell to read.
std::string shellCommand(const std::string& written) {
  std::error_code ignored;
  const bool isFile = std::filesystem::is_regular_file(written, ignored);
  const std::string command = isFile ? shellWord(written.find('/') == std::string::npos ? "./" + written : written)
                                     : std::string(trimmed(written));
  const bool isQuoted = command.starts_with('\'') || command.starts_with('"');
  const std::string first =
      isQuoted ? command.substr(0, command.find(command[0], 1)) : command.substr(0, command.find(' '));
  if (!(isFile ? written : first).ends_with(".py")) return isFile ? "exec " + command : command;
  const char* python = std::getenv("ARCHE_PYTHON");
  return concat("exec ", shellWord(python == nullptr || *python == '\0' ? "python3" : python), ' ', command);
}

class ProcessChannel : public LineChannel {
 public:
  ProcessChannel(PlantOptions options, bool isWebots) : options_(std::move(options)), isWebots_(isWebots) {}

  std::string_view ask(std::string_view line) override {
    const bool isFirst = !process_;
    if (isFirst) start();
    isAnswering_ = false;
    timeout_ = options_.timeout.value_or(isFirst && isWebots_ ? kWebotsStartTimeout : kAnswerTimeout);
    deadline_ = Clock::now() + std::chrono::nanoseconds(timeout_);
    send(line);
    std::string_view answer = nextLine();
    while (trimmed(answer).empty()) answer = nextLine();
    // A plant may introduce itself before it reads the start, but a step's answer depends on the request.
    if (!isFirst && process_->unreadInput() >= line.size()) throw unaskedLine(answer);
    isAnswering_ = true;
    return answer;
  }

  void close(std::string_view line) noexcept override {
    if (!process_) return;
    if (isAnswering_) {
      // A plant that has gone already needs no telling.
      [[maybe_unused]] const ssize_t written = write(process_->input(), line.data(), line.size());
    }
    process_->closeInput();
    if (!isAnswering_ || !listenUntilItEnds()) {
      process_->terminate();
      (void)process_->waitForEnd(kTimeToDie);
    }
    process_.reset();
  }

  std::string_view unasked() override {
    if (process_) readBlock();
    return std::string_view(received_).substr(taken_);
  }

 private:
  // Webots' library looks for Webots for 50 seconds, and the bridge then says what is wrong.
  static constexpr Time kWebotsStartTimeout = 60 * kSecond;
  static constexpr auto kTimeToStop = 2s;
  static constexpr auto kTimeToDie = 500ms;
  static constexpr int kPollMilliseconds = 50;

  enum class Pipe : std::uint8_t { HadBytes, Empty, Closed };

  Pipe readBlock() {
    const ssize_t count = read(process_->output(), block_.data(), block_.size());
    if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR) ? Pipe::Empty : Pipe::Closed;
    received_.append(block_.data(), static_cast<std::size_t>(count));
    return Pipe::HadBytes;
  }

  // False when the plant outstays its time, or writes without end.
  bool listenUntilItEnds() {
    const Clock::time_point deadline = Clock::now() + kTimeToStop;
    bool hasEnded = false;
    while (Clock::now() < deadline && received_.size() <= limits::kFileBytes) {
      const Pipe pipe = readBlock();
      if (pipe == Pipe::HadBytes) continue;
      if (hasEnded) return true;
      // A closed pipe leaves only the process to wait for.
      const auto patience = pipe == Pipe::Closed ? std::chrono::milliseconds(kPollMilliseconds) : 1ms;
      hasEnded = process_->waitForEnd(patience).has_value();
    }
    return false;
  }

  void start() {
    try {
      process_.emplace(shellCommand(options_.command));
    } catch (const std::system_error& error) {
      throw PlantFailure(concat("the plant could not be started: ", error.code().message()));
    }
  }

  // A plant that has stopped reading may still have said why, so a broken pipe is left for `nextLine` to explain.
  void send(std::string_view line) {
    while (!line.empty()) {
      const ssize_t count = write(process_->input(), line.data(), line.size());
      if (count >= 0) {
        line.remove_prefix(static_cast<std::size_t>(count));
      } else if (errno == EAGAIN || errno == EINTR) {
        await(process_->input(), POLLOUT);
      } else {
        return;
      }
    }
  }

  std::string_view nextLine() {
    std::size_t end = received_.find('\n', taken_);
    while (end == std::string::npos) {
      received_.erase(0, std::exchange(taken_, 0));
      const std::size_t searched = received_.size();
      receive();
      end = received_.find('\n', searched);
    }
    const std::size_t begin = std::exchange(taken_, end + 1);
    return std::string_view(received_).substr(begin, end - begin);
  }

  void receive() {
    if (received_.size() > limits::kFileBytes) {
      throw PlantFailure(concat("the plant wrote a malformed line, longer than ", limits::kFileBytes >> 20U, " MB"));
    }
    await(process_->output(), POLLIN);
    if (readBlock() != Pipe::Closed) return;
    if (received_.empty()) throw ended(process_->waitForEnd(kTimeToDie).value_or("closed its output"));
    received_ += '\n';
  }

  void await(int descriptor, short event) const {
    std::optional<std::string> ending;
    for (;;) {
      if (wasInterrupted()) throw PlantFailure("the plant was interrupted");
      if (Clock::now() > deadline_) throw silent();
      pollfd wanted{descriptor, event, 0};
      if (poll(&wanted, 1, kPollMilliseconds) > 0) return;
      // Something that the plant started may hold the pipe open after it. One more look finds its last words.
      if (ending) throw ended(*ending);
      ending = process_->waitForEnd(0ms);
    }
  }

  static PlantFailure ended(const std::string& how) {
    return PlantFailure(concat("the plant ", how, " without answering"));
  }

  [[nodiscard]] PlantFailure silent() const {
    const std::string_view cure =
        isWebots_ ? "see that Webots is running, not paused, with `controller \"<extern>\"` in its Robot"
                  : "have it flush each answer";
    return PlantFailure(concat("the plant stayed silent past the timeout of ", durationText(timeout_), "; ", cure,
                               ", or allow it longer with --plant-timeout"));
  }

  PlantOptions options_;
  bool isWebots_;
  Time timeout_ = 0;
  std::optional<ChildProcess> process_;
  Clock::time_point deadline_;
  std::array<char, 1U << 16U> block_{};
  std::string received_;
  std::size_t taken_ = 0;
  bool isAnswering_ = false;
};

}  // namespace

PlantLauncher::PlantLauncher(PlantOptions options, const Program& program, const PlantBindings* bindings,
                             const DataChanges& startChanges)
    : options_(std::move(options)), program_(program) {
  if (options_.command.empty() || bindings == nullptr) return;
  isWebots_ = bindings->isWebots;
  bindings_ =
      bindingsJson(program, *bindings, bindings->isWebots ? "" : std::filesystem::absolute(bindings->file).string(),
                   startChanges, options_.wantsPoses && !isWebots_);
}

std::unique_ptr<Plant> PlantLauncher::launch() const {
  if (options_.command.empty()) return nullptr;
  return linePlant(program_, std::make_unique<ProcessChannel>(options_, isWebots_), bindings_);
}

}  // namespace arche
