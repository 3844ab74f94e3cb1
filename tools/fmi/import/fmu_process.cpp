#include "tools/fmi/import/fmu_process.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "tools/fmi/import/fmu_host.h"
#include "tools/host/console.h"
#include "tools/host/shell.h"

namespace arche {
namespace {

std::atomic<int>& liveProcesses() {
  static std::atomic<int> count;
  return count;
}

std::string newChannelPath(const UnpackedFmu& fmu) {
  static std::atomic<std::uint64_t> count;
  return (fmu.folder() / concat("channel-", ++count)).string();
}

}  // namespace

FmuProcess::FmuProcess(const UnpackedFmu& fmu, const std::string& name, std::span<const Slot> values,
                       std::string_view texts)
    : FmuProcess(newChannelPath(fmu), name, values, texts) {}

// The link in /proc leads to this very program, even if its file has been replaced since.
FmuProcess::FmuProcess(const std::string& channelPath, const std::string& name, std::span<const Slot> values,
                       std::string_view texts)
    : channel_(channelPath, values, texts),
      process_(concat("exec /proc/", getpid(), "/exe ", kFmuHostCommand, ' ', shellWord(channelPath), ' ',
                      shellWord(name))) {
  ++liveProcesses();
}

FmuProcess::~FmuProcess() { --liveProcesses(); }

void FmuProcess::request(FmuChannel::Request request) {
  using namespace std::chrono_literals;
  if (pauseLeft_ > 0) --pauseLeft_;
  // It is shorter than the turn that the system gives another program, and long enough for every FMU to have one.
  spin_ = request == FmuChannel::Request::Step && pauseLeft_ == 0 ? 1ms + liveProcesses().load() * 10us : 0us;
  header().request = request;
  header().spin = spin_;
  sem_post(&header().requested);
}

// A spin misses when steps are long, or when it has yielded to another program. Sleeping is then better for a while.
bool FmuProcess::spin() {
  constexpr Index kShortestPause = 16;
  constexpr Index kLongestPause = 1U << 16U;
  if (spin_.count() == 0) return false;
  if (FmuChannel::spinFor(header().answered, spin_)) {
    if (pause_ > 0) --pause_;
    return true;
  }
  pauseLeft_ = pause_ = std::min(2 * pause_ + kShortestPause, kLongestPause);
  return false;
}

FmuProcess::Answer FmuProcess::failure(std::string_view what) const {
  const std::string said = decodeText(channel_.message()).text;
  return {FmuChannel::Outcome::Failed,
          said.empty() ? std::string(what) : concat("it logged \"", said, "\", and then ", what)};
}

FmuProcess::Answer FmuProcess::await(Time timeout) {
  using namespace std::chrono_literals;
  if (!spin()) {
    // Slices are counted, so that a command which was suspended for a while does not time out when it goes on.
    constexpr auto kSlice = 20ms;
    for (Time waited = 0; !FmuChannel::sleepFor(header().answered, kSlice);) {
      const std::optional<std::string> ending = process_.waitForEnd(0ms);
      // After its last answer it exits by itself.
      if (ending && sem_trywait(&header().answered) == 0) break;
      if (ending) return failure(concat("its process ", *ending));
      if (wasInterrupted()) return failure("it was interrupted");
      waited += std::chrono::nanoseconds(kSlice).count();
      if (waited >= timeout) {
        return failure(concat("it gave no answer within the timeout of ", durationText(timeout),
                              "; if it is only slow, allow it longer with --plant-timeout"));
      }
    }
  }
  const std::string_view message = channel_.message();
  return {header().outcome, message.empty() ? "" : decodeText(message).text};
}

}  // namespace arche
