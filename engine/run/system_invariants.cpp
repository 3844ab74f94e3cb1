// The tests happen in a sink that stands between the kernel and the caller's own.
#include "engine/run/system_invariants.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/run/run.h"
#include "engine/run/tracer.h"

namespace arche {

class SystemInvariants::Watcher final : public TraceSink {
 public:
  Watcher(SystemInvariants& owner, Run& run, TraceSink* sink)
      : owner_(owner), run_(run), sink_(sink), passesInstants_(sink != nullptr && sink->watchesInstants()) {
    lanes = sink == nullptr ? nullptr : sink->lanes;
    steps = sink == nullptr ? nullptr : sink->steps;
  }

  void write(const TraceEvent& event) override {
    if (sink_ != nullptr) sink_->write(event);
  }
  [[nodiscard]] bool wantsEverything() const override { return sink_ != nullptr && sink_->wantsEverything(); }
  [[nodiscard]] bool watchesInstants() const override { return true; }

  void afterStepOf(Index part) override {
    owner_.standings_.afterStepOf(part, [&](Standing& standing) {
      test(standing, run_, sink_, {});
      return false;
    });
    if (sink_ != nullptr) sink_->afterStepOf(part);
  }

  bool afterInstant(const Touched& touched) override {
    look(touched);
    isHalted = passesInstants_ && sink_->afterInstant(touched);
    return isHalted || owner_.readsNetwork_;
  }

  void look(const Touched& touched) {
    owner_.standings_.afterInstant(touched, [&](Standing& standing) {
      test(standing, run_, sink_, touched);
      return false;
    });
    if (owner_.readsNetwork_) owner_.nextLook_ = run_.nextSolverTime();
  }

  bool isHalted = false;  // by the caller's sink

 private:
  SystemInvariants& owner_;
  Run& run_;
  TraceSink* sink_;
  bool passesInstants_;
};

SystemInvariants::SystemInvariants(const Program& program) {
  for (const Invariant& invariant : program.invariants) {
    standings_.add({&invariant, Monitor(invariant.condition)});
    readsNetwork_ = readsNetwork_ || invariant.condition.readsNetwork();
  }
}

Progress SystemInvariants::advance(Run& run, Time until, TraceSink* sink, std::int64_t workLimit) {
  Watcher watcher(*this, run, sink);
  for (;;) {
    const Time stop = std::min(until, nextLook_);
    const Progress progress = run.advanceKernel(stop, &watcher, workLimit);
    if (progress == Progress::Paused || watcher.isHalted) return progress;
    if (progress == Progress::Halted) continue;
    if (stop == nextLook_) {
      watcher.look({.isAll = false});
      ++run.state_.counts.work;
    }
    if (stop == until) return progress;
    if (run.workDone() >= workLimit) return Progress::Paused;
  }
}

void SystemInvariants::test(Standing& standing, Run& run, TraceSink* sink, const Touched& touched) {
  const Invariant& declared = *standing.declared;
  std::string problem;
  try {
    const bool holds = standing.monitor.holds(run, touched);
    if (std::exchange(standing.isBroken, !holds) || holds) return;
    problem =
        withValues(concat("the invariant ", declared.name, " is broken"), evidenceAgainst(declared.condition, run));
  } catch (const Refusal& fault) {
    if (std::exchange(standing.isBroken, true)) return;
    problem =
        withValues(concat("in the invariant ", declared.name, ": ", fault.what()), valuesRead(declared.condition, run));
  }
  Tracer(run.program(), run.state_, sink).error(0, declared.place, problem);
}

std::size_t SystemInvariants::bytes() const {
  std::size_t sum = 0;
  for (const Standing& standing : standings_.all()) sum += standing.monitor.bytes();
  return sum;
}

}  // namespace arche
