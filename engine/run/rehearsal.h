// Tries a guard at a time that has not come yet, so that the solver can find when it comes true. A guard may draw
// random numbers, call functions that assign, or fail, and none of that may show. So it runs on a copy of its part's
// data and on a stack of its own, through a host that has no effects. Nothing is restored, because nothing was changed.
#pragma once

#include <vector>

#include "engine/run/body_host.h"

namespace arche {

class Rehearsal final : private BodyHost {
 public:
  enum class Verdict : std::uint8_t {
    False,
    True,
    // It reached code that is not simulated and has no note yet. It must run in earnest, or nobody would hear of that.
    OwesNote,
  };

  // An instruction that the guard ran, whose result turns or jumps as these operands move.
  struct Probe {
    Index position = 0;
    double left = 0;
    double right = 0;
  };

  Rehearsal(const Executable& executable, RunState& state, Tracer& tracer, Storage& storage)
      : BodyHost(executable, executable.probingInterpreter ? *executable.probingInterpreter : executable.interpreter,
                 state, tracer, storage) {}

  // `time` is within the solver's planned step.
  Verdict tryGuard(PartState& part, Index guard, Time time, Fidelity fidelity);
  // The same for a `wait until`. A copy of its body goes on as far as the end of the condition.
  Verdict tryCondition(PartState& part, const Wait& wait, Time time, Fidelity fidelity);
  // Those of the last guard, in the order that they ran. TypeScript has none.
  [[nodiscard]] std::span<const Probe> probes() const { return probes_; }
  [[nodiscard]] bool ranScript() const { return ranScript_; }

 private:
  void prepare(PartState& part, TaskKind task, Index guard, Time time, Fidelity fidelity);
  Verdict verdictOf(bool holds);

  [[nodiscard]] Time now() const override { return time_; }
  void fail(Index /*place*/, std::string_view /*text*/) override {}
  void noteUnsimulated(Index thing) override;
  vm::Outcome runScript(Index position) override;
  void probe(Index position, double left, double right) override;
  std::optional<bool> retest(Slot wait, bool holds) override;
  [[nodiscard]] Slot rehearsedWait() const override { return wait_; }

  vm::Stack ownStack_;
  std::vector<Slot> ownData_;
  Time time_ = 0;
  Slot wait_ = 0;
  bool conditionHolds_ = false;
  bool owesNote_ = false;
  bool ranScript_ = false;
  std::vector<Probe> probes_;
};

}  // namespace arche
