// Starting a run, handing it to the kernel, and looking at it from outside.
#include "engine/run/run.h"

#include <algorithm>
#include <stdexcept>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/run/invariants.h"
#include "engine/run/kernel.h"
#include "engine/run/state_hash.h"
#include "engine/run/trace_printing.h"
#include "engine/vm/actuator.h"

namespace arche {

Run::Run(std::shared_ptr<const Executable> executable, std::uint64_t seed, std::span<const Index> standIns,
         std::span<const Slot> startingData, std::shared_ptr<const ScriptedChance> chance)
    : executable_(std::move(executable)),
      state_(*executable_, startingData.empty() ? program().data : startingData),
      invariants_(program()) {
  for (const Stream& stream : program().streams) state_.data[stream.slot] = random::seededStream(seed, stream.key);
  for (Index i = 0; i < state_.parts.size(); ++i) {
    const Component& component = program().componentOf(i);
    PartState& part = state_.parts[i] = {&component, i, program().parts[i].data, executable_->firstOutlets[i]};
    part.isDiverted = component.awaits;
    part.hasAfterwork = component.machine.tables.hasWhens || component.keepsPending() ||
                        std::ranges::any_of(component.statistics, &Statistic::isOverTime);
  }
  for (const Index part : standIns) state_.parts[part].isStoodIn = state_.parts[part].isDiverted = true;
  for (const TimedPart& timed : program().platform.timedParts)
    state_.parts[timed.part].takesTime = state_.parts[timed.part].isDiverted = true;
  if (!startingData.empty())
    state_.firstValues = std::make_shared<const std::vector<Slot>>(startingData.begin(), startingData.end());
  for (const Index part : program().network.watchers) state_.parts[part].watchesNetwork = true;
  for (const Invariant& invariant : program().invariants) {
    if (invariant.condition.onlyPart != kNone) observe(invariant.condition.onlyPart);
  }
  state_.chance = std::move(chance);
  for (const Link& link : program().links) {
    if (state_.chance && link.stream != kNone) state_.data[link.stream] = 0;
  }
  Kernel(*executable_, state_, nullptr).start();
}

Progress Run::advance(Time until, TraceSink* sink, std::int64_t work) {
  if (hasEnded()) return Progress::Ended;
  try {
    until = std::min(until, kLongestRun);
    const std::int64_t limit = workDone() + work;
    const Progress progress = program().invariants.empty() ? advanceKernel(until, sink, limit)
                                                           : invariants_.advance(*this, until, sink, limit);
    checkInvariantsIfDue();
    return progress;
  } catch (const RunEnded&) {
    return Progress::Ended;
  }
}

Progress Run::approach(Time time, TraceSink* sink, std::int64_t work) {
  if (time <= now()) return hasEnded() ? Progress::Ended : Progress::Reached;
  const std::int64_t limit = workDone() + work;
  if (const Progress progress = advance(time - 1, sink, work); progress != Progress::Reached) return progress;
  try {
    return Kernel(*executable_, state_, sink).approach(time, limit) ? Progress::Reached : Progress::Paused;
  } catch (const RunEnded&) {
    return Progress::Ended;
  }
}

Progress Run::advanceKernel(Time until, TraceSink* sink, std::int64_t workLimit) {
  return Kernel(*executable_, state_, sink).advance(until, workLimit);
}

void Run::apply(const Input& input, TraceSink* sink) {
  if (hasEnded()) return;
  try {
    Kernel(*executable_, state_, sink).apply(input);
  } catch (const RunEnded&) {
    return;
  }
}

void Run::report(Trouble trouble, Index place, std::string_view text, TraceSink* sink) {
  if (hasEnded()) return;
  Tracer tracer(program(), state_, sink);
  state_.hasEnded = trouble == Trouble::Fatal;
  trouble == Trouble::Note ? tracer.note(0, place, text) : tracer.error(0, place, text);
}

// Only builds with assertions check. A check walks the whole state, so it waits for about as much work as it costs.
void Run::checkInvariantsIfDue() {
#ifdef NDEBUG
  constexpr bool kChecks = false;
#else
  constexpr bool kChecks = true;
#endif
  if (!kChecks || workDone() < nextCheck_) return;
  nextCheck_ = workDone() + static_cast<std::int64_t>(bytes() / 256);
  if (const std::optional<std::string> broken = findBrokenInvariant(*executable_, state_))
    throw std::logic_error(*broken);
}

std::size_t Run::bytes() const {
  std::size_t tallies = 0;
  for (const Tally& tally : state_.tallies) tallies += tally.bytes();
  return sizeof(Run) + invariants_.bytes() + tallies + state_.pending.bytes() +
         (state_.data.size() + state_.heap.size() + state_.stack.size()) * sizeof(Slot) +
         state_.parts.size() * sizeof(PartState) + state_.events.bytes() + state_.queue.bytes() +
         state_.network.solver.bytes() + 2 * state_.strings.bytes() + state_.scripts.memory.bytes() +
         state_.threads.size() * sizeof(ThreadState) + state_.platform.bytes();
}

Reading Run::read(const Probe& probe) {
  const std::vector<Slot>& data = state_.data;
  if (probe.kind == Probe::Kind::Output) {
    output_ = floatSlot(Drive::load(&data[probe.slot]).outputAt(now()));
    return {kFloat64, &output_};
  }
  if (probe.kind == Probe::Kind::Continuous) state_.network.solver.show(probe.part, now(), state_.data.data());
  if (probe.kind != Probe::Kind::Measure) return readField(state_, probe);
  output_ = readMeasure(*executable_, state_, probe.measure);
  return {probe.type, &output_};
}

void Run::appendJson(std::string& out, const Probe& probe) {
  if (probe.kind == Probe::Kind::State)
    return appendLeavesJson(out, program().componentOf(probe.part).machine, leaves(probe.part));
  const Reading reading = read(probe);
  values().appendJson(out, reading.type, reading.slots);
}

std::vector<Slot> Run::leaves(Index part) const {
  std::vector<Slot> current;
  Configuration(state_, state_.parts[part]).appendCurrentLeaves(current);
  return current;
}

bool Run::isIn(Index part, Index state) const {
  const PartState& owner = state_.parts[part];
  return Configuration(state_, owner).currentLeaves().firstBetween(state, owner.machine().states[state].end) != kNone;
}

std::int64_t Run::firings(Index part, Index transition) const {
  return Configuration(state_, state_.parts[part]).firings(transition);
}

std::vector<Index> Run::lastTransitions(Index part) const {
  const PartState& owner = state_.parts[part];
  const Configuration configuration(state_, owner);
  const TransitionProgress& progress = owner.transition;
  const Index count =
      progress.phase == TransitionProgress::Phase::Settled ? progress.lastCount : progress.selectedCount;
  std::vector<Index> last(configuration.selected(), configuration.selected() + count);
  if (count > 0 && owner.machine().isBranch(last.front())) {
    configuration.approach().forEach([&](Index transition) { last.push_back(transition); });
  }
  return last;
}

std::uint64_t Run::hash() {
  state_.network.solver.showAll(now(), state_.data.data());
  return hashState(*executable_, state_);
}

}  // namespace arche
