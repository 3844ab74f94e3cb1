// Threads take the next number as they come free, so a slow case holds up only its own. The calling thread works too.
#include "tools/archec/workers.h"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

#include "engine/base/text.h"
#include "tools/host/console.h"

namespace arche {
namespace {

class Workers {
 public:
  Workers(std::uint64_t count, const NumberedRun& run) : count_(count), run_(run) {}

  void work() noexcept {
    try {
      workUntilDone();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      hasFailed_ = true;
    }
    roomMade_.notify_all();
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // Bounds the results that wait behind one slow run.
  static constexpr std::uint64_t kFurthestAhead = 1U << 14U;

  [[nodiscard]] bool goesOn() const { return !hasFailed_ && !wasInterrupted(); }

  // Takes the next number and runs it, again and again. The lock is let go only for the run itself.
  void workUntilDone() {
    const GoesOn asked = [this] { return goesOn(); };
    std::unique_lock lock(mutex_);
    for (;;) {
      roomMade_.wait(lock, [this] { return started_ - taken_ < kFurthestAhead || !goesOn(); });
      if (started_ == count_ || !goesOn()) return;
      const std::uint64_t number = started_++;
      lock.unlock();
      FinishedRun result = run_(number, asked);
      lock.lock();
      if (!goesOn()) return;
      handOver(number, std::move(result));
    }
  }

  // A result waits until all those before it have been taken.
  void handOver(std::uint64_t number, FinishedRun result) {
    if (!result.hasPassed) ++notPassed_;
    waiting_.emplace(number, std::move(result));
    while (const auto next = waiting_.extract(taken_)) {
      next.mapped().handOver();
      ++taken_;
    }
    roomMade_.notify_all();
    if (!progress_.isDue()) return;
    const std::uint64_t done = taken_ + waiting_.size();
    progress_.show(static_cast<double>(done) / static_cast<double>(count_),
                   concat(done, " of ", count_, " runs done, ", notPassed_, " did not pass"));
  }

  const std::uint64_t count_;
  const NumberedRun& run_;

  std::atomic<bool> hasFailed_ = false;

  std::mutex mutex_;  // for all that follows
  std::condition_variable roomMade_;
  std::uint64_t started_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t notPassed_ = 0;
  std::map<std::uint64_t, FinishedRun> waiting_;
  std::exception_ptr failure_;
  ProgressLine progress_;
};

}  // namespace

Index availableCores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<Index>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

void runInOrder(std::uint64_t count, Index jobs, const NumberedRun& run) {
  Workers workers(count, run);
  std::vector<std::thread> threads;
  try {
    while (threads.size() + 1 < std::min<std::uint64_t>(jobs, count)) threads.emplace_back([&] { workers.work(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same result
  }
  workers.work();
  for (std::thread& thread : threads) thread.join();
  workers.rethrow();
}

}  // namespace arche
