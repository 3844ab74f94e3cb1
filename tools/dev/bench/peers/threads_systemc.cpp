// Preempting threads in SystemC's fastest idiom: SC_METHODs that call their CPU's scheduler, with no SC_THREAD to
// switch to and no delta cycle. Each CPU has one event, for the end of the job that it runs.
#include <algorithm>
#include <iostream>
#include <memory>
#include <string>
#include <systemc>
#include <vector>

#include "span.h"

namespace {

using namespace sc_core;

constexpr int kCpus = 10;
constexpr int kThreads = 20;  // on each, the most urgent first
constexpr int kIdle = -1;

std::int64_t nowInMicroseconds() { return static_cast<std::int64_t>(sc_time_stamp().value()); }

struct Job {
  std::int64_t released = 0;
  std::int64_t left = 0;
  std::int64_t worst = 0;
  std::int64_t steps = 0;
};

struct Cpu : sc_module {
  SC_HAS_PROCESS(Cpu);

  explicit Cpu(const sc_module_name& name) : sc_module(name) {
    SC_METHOD(onJobEnd);
    sensitive << jobEnd;
    dont_initialize();
  }

  void release(int thread, std::int64_t wcet) {
    account();
    if (jobs[thread].left == 0) {
      jobs[thread].released = since;
      jobs[thread].left = wcet;
      ready |= 1U << thread;
    }
    choose();
  }

  void onJobEnd() {
    account();
    choose();
  }

  // A job that ends now does so before a release, whichever of the two SystemC calls first.
  void account() {
    const std::int64_t now = nowInMicroseconds();
    if (running != kIdle) jobs[running].left -= now - since;
    if (running != kIdle && jobs[running].left == 0) {
      Job& job = jobs[running];
      job.worst = std::max(job.worst, now - job.released);
      ++job.steps;
      ready &= ~(1U << running);
      running = kIdle;
    }
    since = now;
  }

  void choose() {
    const int first = ready == 0 ? kIdle : __builtin_ctz(ready);
    if (first == running) return;
    running = first;
    jobEnd.cancel();
    jobEnd.notify(sc_time::from_value(jobs[running].left));
  }

  std::vector<Job> jobs{kThreads};
  unsigned ready = 0;
  int running = kIdle;
  std::int64_t since = 0;
  sc_event jobEnd;
};

struct Thread : sc_module {
  SC_HAS_PROCESS(Thread);

  Thread(const sc_module_name& name, Cpu& itsCpu, int itsRank, std::int64_t microseconds)
      : sc_module(name),
        cpu(itsCpu),
        rank(itsRank),
        period(sc_time::from_value(microseconds)),
        wcet(microseconds * 35 / 1000) {
    SC_METHOD(release);
  }

  void release() {
    cpu.release(rank, wcet);
    next_trigger(period);
  }

  Cpu& cpu;
  int rank;
  sc_time period;
  std::int64_t wcet;
};

}  // namespace

int sc_main(int argc, char** argv) {
  sc_set_time_resolution(1, SC_US);
  const sc_time end(millisecondsToSimulate(argc, argv), SC_MS);
  std::vector<std::unique_ptr<Cpu>> cpus;
  std::vector<std::unique_ptr<Thread>> threads;
  for (int index = 0; index < kCpus; ++index) {
    Cpu& cpu = *cpus.emplace_back(std::make_unique<Cpu>(("cpu" + std::to_string(index)).c_str()));
    for (int rank = 0; rank < kThreads; ++rank) {
      const std::string name = "thread" + std::to_string(threads.size());
      threads.push_back(
          std::make_unique<Thread>(name.c_str(), cpu, rank, 1000 + 37 * index + 53 * rank * rank + 211 * rank));
    }
  }

  // SystemC stops short of the events at its end time, which a model's run includes.
  sc_start(end + sc_time(1, SC_US));

  std::int64_t steps = 0;
  std::string worst;
  for (const auto& cpu : cpus) {
    for (const Job& job : cpu->jobs) {
      steps += job.steps;
      worst += ' ' + std::to_string(job.worst * 1000);
    }
  }
  std::cout << steps << worst << '\n';
  return 0;
}
