// The M/M/8 queue as SystemC has it written: a thread for the source and for each server, with an sc_fifo before and
// after the servers. It keeps the same four statistics.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <random>
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <systemc>

#include "span.h"

namespace {

using namespace sc_core;

constexpr int kJobs = 3'000'000;
constexpr int kServers = 8;
constexpr int kCapacity = 1000;
constexpr double kGap = 1e6;
constexpr double kService = 6.4e6;

struct Job {
  std::int64_t id = 0;
  double born = 0;
};

std::ostream& operator<<(std::ostream& out, const Job& job) { return out << job.id; }

// In nanoseconds, as every time here is.
double now() { return static_cast<double>(sc_time_stamp().value()); }

// Its buckets are the top bits of a float, 64 to each power of two.
struct Statistic {
  static constexpr int kShift = 17;

  void add(double value, double weight = 1) {
    total += weight;
    sum += weight * value;
    squares += weight * value * value;
    least = std::min(least, value);
    most = std::max(most, value);
    const auto narrow = static_cast<float>(value);
    std::uint32_t bits = 0;
    std::memcpy(&bits, &narrow, sizeof bits);
    buckets[bits >> kShift] += weight;
  }

  [[nodiscard]] double quantile(double share) const {
    std::uint32_t bits = 0;
    for (double below = buckets[0]; below < share * total;) below += buckets[++bits];
    bits = bits << kShift | 1U << (kShift - 1);
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }

  double total = 0;
  double sum = 0;
  double squares = 0;
  double least = INFINITY;
  double most = 0;
  std::array<double, 1U << (31 - kShift)> buckets{};
};

struct Level {
  void change(int step) {
    if (now() > since) overTime.add(value, now() - since);
    since = now();
    value += step;
  }

  Statistic overTime;
  double since = 0;
  int value = 0;
};

struct Queueing : sc_module {
  SC_HAS_PROCESS(Queueing);

  explicit Queueing(const sc_module_name& name) : sc_module(name) {
    sc_spawn([this] { arrive(); });
    for (int server = 0; server < kServers; ++server) sc_spawn([this] { serve(); });
    SC_METHOD(leave);
    sensitive << served.data_written_event();
  }

  sc_time draw(double mean) { return sc_time::from_value(std::llround(mean * exponential(random))); }

  void arrive() {
    for (int id = 0; id < kJobs; ++id) {
      wait(draw(kGap));
      if (waiting.nb_write({id, now()})) length.change(1);
    }
  }

  [[noreturn]] void serve() {
    for (;;) {
      const Job job = waiting.read();
      length.change(-1);
      busy.change(1);
      queued.add(now() - job.born);
      wait(draw(kService));
      busy.change(-1);
      served.write(job);
    }
  }

  void leave() {
    for (Job job; served.nb_read(job);) delay.add(now() - job.born);
  }

  sc_fifo<Job> waiting{kCapacity};
  sc_fifo<Job> served{kServers};
  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed): every run is to be the same.
  std::exponential_distribution<double> exponential;
  Level length;
  Level busy;
  Statistic queued;
  Statistic delay;
};

}  // namespace

int sc_main(int argc, char** argv) {
  sc_set_time_resolution(1, SC_NS);
  Queueing model("model");
  sc_start(sc_time(millisecondsToSimulate(argc, argv), SC_MS));
  const Statistic& delay = model.delay;
  std::cout << static_cast<std::int64_t>(delay.total) << ' ' << std::log(delay.sum / delay.total) << ' '
            << std::log(delay.quantile(0.99)) << '\n';
  return 0;
}
