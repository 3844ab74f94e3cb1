#include "tools/fmi/import/fmu_process.h"

#include <unistd.h>

#include <atomic>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "tools/fmi/import/fmu_host.h"
#include "tools/host/console.h"
#include "tools/host/shell.h"

namespace arche {
namespace {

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
      process_(concat("exec /proc/", getpid(), "/exe ", kFmuHostCommand, ' ', shellWord(channelPath), ' ', shellWord(name))) {
  process_.closeInput();
}

void FmuProcess::request(FmuChannel::Request request, bool maySpin) {
  if (requestsToSpin_ > 0) --requestsToSpin_;
  spins_ = maySpin && requestsToSpin_ == 0;
  header().request = request;
  header().spins = spins_;
  sem_post(&header().requested);
}

// Spins miss when steps are long, or other programs want the cores. Sleeping is then better for a while.
bool FmuProcess::spin() {
  constexpr Index kMostMisses = 8;
  constexpr Index kPause = 2000;
  const bool isAnswered = FmuChannel::spinFor(header().answered);
  misses_ = isAnswered ? 0 : (misses_ + 1) % kMostMisses;
  if (!isAnswered && misses_ == 0) requestsToSpin_ = kPause;
  return isAnswered;
}

FmuProcess::Answer FmuProcess::failure(std::string_view what) const {
  const std::string said = decodeText(channel_.message()).text;
  return {FmuChannel::Outcome::Failed, said.empty() ? std::string(what) : concat("it logged \"", said, "\", and then ", what)};
}

FmuProcess::Answer FmuProcess::await(Time timeout) {
  using namespace std::chrono_literals;
  if (!spins_ || !spin()) {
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
