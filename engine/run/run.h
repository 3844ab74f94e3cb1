// One run of a Program, as the rest of the product sees it: a value that can be advanced, given inputs, read and
// copied. A copy is a snapshot. It only holds the state (state.h) and hands it to the kernel (kernel.h).
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/base/limits.h"
#include "engine/program/input.h"
#include "engine/program/names.h"
#include "engine/run/executable.h"
#include "engine/run/platform/measuring.h"
#include "engine/run/state.h"
#include "engine/run/system_invariants.h"
#include "engine/run/trace.h"

namespace arche {

class Run {
 public:
  static constexpr std::int64_t kUnlimitedWork = std::numeric_limits<std::int64_t>::max() / 2;

  enum class Trouble : std::uint8_t { Note, Error, Fatal };

  // The Program must outlive the Run and its copies. `standIns` are the parts that a plant stands in for.
  // `startingData`, unless it is empty, takes the place of `Program::data`.
  Run(std::shared_ptr<const Executable> executable, std::uint64_t seed, std::span<const Index> standIns = {},
      std::span<const Slot> startingData = {}, std::shared_ptr<const ScriptedChance> chance = nullptr);
  // For a Program that is run only once.
  Run(const Program& program, std::uint64_t seed, std::span<const Index> standIns = {})
      : Run(std::make_shared<const Executable>(program), seed, standIns) {}

  // Runs everything up to and including `until`. A unit of work is about one event. The sink may be null.
  // Where and how often a run pauses changes nothing in it.
  Progress advance(Time until, TraceSink* sink, std::int64_t work = kUnlimitedWork);
  // The same, but it stops at `time` with none of that instant's events done.
  Progress approach(Time time, TraceSink* sink, std::int64_t work = kUnlimitedWork);
  // Takes an input at the present time, whose instant must be finished or not begun. `advance(now())` then finishes it.
  void apply(const Input& input, TraceSink* sink);
  // Writes what has gone wrong outside the model, as the system's own.
  void report(Trouble trouble, Index place, std::string_view text, TraceSink* sink);
  // From now on the sink hears of each of the part's steps, by `afterStepOf`. It changes nothing in the run.
  void observe(Index part) { state_.parts[part].isObserved = true; }
  std::vector<PlantCommand> takePlantCommands() { return std::exchange(state_.plantCommands, {}); }

  [[nodiscard]] const std::shared_ptr<const Executable>& executable() const { return executable_; }
  [[nodiscard]] const Program& program() const { return executable_->program; }
  [[nodiscard]] const RunState& state() const { return state_; }
  [[nodiscard]] Time now() const { return state_.now; }
  [[nodiscard]] bool hasEnded() const { return state_.hasEnded; }
  [[nodiscard]] std::int64_t errorCount() const { return state_.counts.errors; }
  // kNever when nothing is scheduled. The event may be a cancelled one, which leaves `eventsHandled` as it is.
  [[nodiscard]] Time nextEventTime() const { return state_.nextTime(); }
  // When to look next at any value that moves between events. kNever with no network.
  [[nodiscard]] Time nextSolverTime() const { return solver().nextLook(now()); }
  [[nodiscard]] const Solver& solver() const { return state_.network.solver; }
  [[nodiscard]] std::int64_t eventsHandled() const { return state_.counts.eventsHandled; }
  // How many records the trace has so far, whether or not a sink took them.
  [[nodiscard]] std::int64_t eventsTraced() const { return state_.counts.eventsTraced; }
  // In the units of `advance`.
  [[nodiscard]] std::int64_t workDone() const { return state_.counts.work; }
  // About what a copy takes.
  [[nodiscard]] std::size_t bytes() const;

  // Reading changes nothing that happens later. Some of it is not const, because the solver works out values on demand.
  [[nodiscard]] ValuePrinter values() const { return {program(), state_.strings.made()}; }
  [[nodiscard]] bool hasMadeStrings() const { return !state_.strings.made().empty(); }
  Reading read(const Probe& probe);
  void appendJson(std::string& out, const Probe& probe);
  // The leaves of the part's last `state` record.
  [[nodiscard]] std::vector<Slot> leaves(Index part) const;
  // Whether `state` is one of those leaves or is around one.
  [[nodiscard]] bool isIn(Index part, Index state) const;
  [[nodiscard]] std::int64_t firings(Index part, Index transition) const;
  // Those of the part's latest firing, with every branch that it took. A `goto` or the start has only its branches.
  [[nodiscard]] std::vector<Index> lastTransitions(Index part) const;
  // The same for two runs that have done the same, however they were paused, read, traced or copied (state_hash.h).
  std::uint64_t hash();

 private:
  friend class SystemInvariants;

  Progress advanceKernel(Time until, TraceSink* sink, std::int64_t workLimit);
  void checkInvariantsIfDue();

  std::shared_ptr<const Executable> executable_;
  RunState state_;
  SystemInvariants invariants_;
  Slot output_ = 0;             // what `read` last worked out
  std::int64_t nextCheck_ = 0;  // of the invariants, as a count of work
};

}  // namespace arche
