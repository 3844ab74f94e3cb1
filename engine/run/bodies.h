// Runs a part's code in earnest: this is the host through which a body's sends, logs and errors reach the run. It runs
// a body only until it stops. What a wait or a `goto` then means is for the caller (jobs.h) to say.
#pragma once

#include "engine/run/body_host.h"
#include "engine/run/scheduler.h"
#include "engine/run/transport.h"
#include "engine/run/waits.h"

namespace arche {

class Bodies final : private BodyHost {
 public:
  Bodies(const Executable& executable, RunState& state, Tracer& tracer, Storage& storage, Scheduler& scheduler,
         Transport& transport, Waits& waits)
      : BodyHost(executable, executable.interpreter, state, tracer, storage),
        executable_(executable),
        map_(executable.platformMap),
        scheduler_(scheduler),
        transport_(transport),
        waits_(waits) {
    useStack(state.stack);
    registers.send = sendFromRoutine<Bodies>;
  }

  // These give true when the body is over, or there is none. Otherwise it has stopped to wait, to spend time or to run
  // `goto`: `outcome` says which, and the body is left on the run's stack until the next one runs.
  bool run(PartState& part, Index function, TaskKind task = TaskKind::Job);
  bool resume(PartState& part, Index body, TaskKind task);
  // Likewise, for a body to test its conditions. As in a guard, that takes no time.
  bool resumeToTest(PartState& part, Index body, TaskKind task);
  // Runs a routine that may lead into a body of the job. `follow` then runs the rest of `function`, and pays for it.
  vm::Exit begin(PartState& part, vm::Routine routine);
  bool follow(Index function, vm::Exit exit);
  // In place of that, when the body has returned.
  void pay() { settle(vm::Outcome::Returned); }
  [[nodiscard]] codegen::BodyCompiler& compiler() const { return interpreter().compiler(); }
  [[nodiscard]] vm::Outcome outcome() const { return outcome_; }
  [[nodiscard]] const vm::Registers& stopped() const { return registers; }

  // For a thread's step, whose wcet has been spent before it took its part.
  void skipWcetOf(Index function) { paidFunction_ = function; }
  using BodyHost::discard;
  using BodyHost::useStack;

  // For guards and delays, which cannot wait. Gives nothing when the function fails.
  std::optional<Slot> evaluate(PartState& part, Index function);

 private:
  friend class vm::Host;

  bool settle(vm::Outcome outcome);
  Waits& searchWaits();

  [[nodiscard]] Time now() const override { return state().now; }
  void fail(Index place, std::string_view text) override;
  void failAsRunaway(Index place) override;
  void send(Index outlet, const Slot* values) override;
  std::optional<std::string> reply(Index message, const Slot* values) override;
  void log(Index format, const Slot* values) override;
  void request(Index outlet, const Slot* values) override;
  Slot listen(Index awaitable, Slot element, Slot wait) override;
  std::optional<Time> await(Slot wait, Time patience) override { return searchWaits().await(part(), wait, patience); }
  std::optional<bool> retest(Slot wait, bool holds) override;
  std::optional<std::string> take(Slot wait, std::span<Slot> result) override;
  void unlock(Index lock) override { searchWaits().unlock(part(), waiter(), lock); }
  void observe(Index statistic, double value) override;
  void forget(Index statistic) override { state().tallyOf(part().index, statistic).forget(now()); }
  Waits* waits() override { return &waits_; }
  [[nodiscard]] const event::Arrival* answered(Index message) const;
  void noteUnsimulated(Index thing) override { tracer().noteUnsimulated(part().index, thing); }
  Time consume(Time time) override { return part().takesTime ? time : 0; }
  Time wcet(Index function) override;
  void readNetwork() override { state().network.solver.show(part().index, state().now, state().data.data()); }
  void touchNetwork() override { state().network.solver.touch(part().index); }
  void assignStates(std::span<const Slot> stored) override {
    state().network.solver.assign(static_cast<Index>(stored.data() - state().data.data()), stored);
  }

  void charge(std::int64_t fuel) override;
  void logText(std::string_view text) override;
  void wake(Slot activation) override;
  void noteStrayCallback(Index owner, Index place) override;
  void countScriptTurn() override;
  void countMemoryShortage() override { ++state().scripts.shortages; }

  const Executable& executable_;
  const PlatformMap& map_;
  Scheduler& scheduler_;
  Transport& transport_;
  Waits& waits_;
  vm::Outcome outcome_ = vm::Outcome::Returned;
  Index paidFunction_ = kNone;
  bool isTesting_ = false;
};

}  // namespace arche
