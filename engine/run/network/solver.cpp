// Planning a step, finding where in it a condition changes, and pushes. A crossing is found by halving whole
// nanoseconds, so its time is the same on every machine.
#include "engine/run/network/solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace arche {

void Chatter::noteChange(Index condition, Time time) {
  constexpr Time kNoPause = 2 * kMicrosecond;
  History& history = histories_[condition];
  const bool goesOn = affects(condition, time) || time - history.last <= std::min(kNoPause, step_ / 32);
  history = {time, goesOn ? std::min(history.streak + 1, kStreak) : 0};
  if (history.streak >= kStreak) until_ = time + step_;
}

Solver::Solver(const Program& program, const Slot* startingData)
    : program_(&program),
      stepper_(program),
      chatter_(sizeOf(program.network.conditions) + sizeOf(program.network.watchers), program.network.step) {
  const Network& network = program.network;
  if (!network.exists) return;
  point_.values.assign(network.start.begin(), network.start.begin() + network.steppedCount);
  for (Index i = 0; i < network.stateCount; ++i) point_.peaks.push_back(std::fabs(network.start[i]));
  for (const Source& source : network.sources) levels_.push_back(asFloat(startingData[source.slot]));
  stepper_.evaluator().loadInputs(point_, startingData);
  point_.isStiff = stepper_.isStiffAt(point_);
}

bool Solver::reach(Time time, SolverPoint& point) {
  if (time == point_.time) {
    point = point_;
    return true;
  }
  if (time != plannedEnd_ || !planIsSound_) return stepper_.step(point_, time, point);
  point = planned_;
  return true;
}

bool Solver::settle(SolverPoint& point) {
  if (!stepper_.evaluator().settle(point)) return false;
  // A nonlinear network finds out by trying.
  point.isStiff = (program_->network.whole.isLinear || point.isStiff) && stepper_.isStiffAt(point);
  return true;
}

bool Solver::takeInputs(Time time, const Slot* data) {
  isTouched_ = false;
  Evaluator& evaluator = stepper_.evaluator();
  if (!evaluator.inputsDiffer(point_, data)) return true;
  if (!commit(time)) return false;
  ++jumps_;
  evaluator.changeInputs(point_, data);
  return settle(point_);
}

bool Solver::hasCrossed(const SolverPoint& point, bool evenChattering) const {
  const std::vector<Condition>& conditions = program_->network.conditions;
  for (Index i = 0; i < conditions.size(); ++i) {
    const bool differs = point.values[conditions[i].held] != point.values[conditions[i].actual];
    if (differs && (evenChattering || !chatter_.affects(i, point_.time))) return true;
  }
  return false;
}

Time Solver::plan(const GoesOn* goesOn) {
  if (plannedEnd_ >= 0) return plannedEnd_;
  const Network& network = program_->network;
  if (!network.variesInTime && network.stateCount == 0 && network.watchers.empty()) return kNever;
  constexpr Time kTestsInAStep = 32;
  Time end = later(point_.time - point_.time % network.step, network.step);
  if (chatter_.affectsAny(point_.time))
    end = std::min(end, point_.time + std::max<Time>(1, network.step / kTestsInAStep));
  // A failure is sought like a crossing: the model may yet change an input before it comes.
  const auto stopsBy = [&](Time time) {
    planIsSound_ = stepper_.step(point_, time, planned_, goesOn);
    return !planIsSound_ || hasCrossed(planned_, false);
  };
  if (stopsBy(end)) {
    end = firstTimeWhen(point_.time, end, stopsBy);
    stopsBy(end);
  }
  return plannedEnd_ = end;
}

bool Solver::commit(Time time) {
  const bool isPlanned = time == plannedEnd_ && planIsSound_;
  plannedEnd_ = shownTime_ = -1;
  if (time == point_.time) return true;
  if (!isPlanned && !stepper_.step(point_, time, planned_)) return false;
  std::swap(point_, planned_);
  if (!hasCrossed(point_, true)) return true;

  const std::vector<Condition>& conditions = program_->network.conditions;
  for (Index i = 0; i < conditions.size(); ++i) {
    if (point_.values[conditions[i].held] != point_.values[conditions[i].actual]) chatter_.noteChange(i, time);
  }
  ++jumps_;
  return settle(point_);
}

void Solver::show(Time time, Slot* data) {
  if (std::exchange(shownTime_, time) == time) return;
  Evaluator& evaluator = stepper_.evaluator();
  // After a failure the values are shown as they are; the run reports it when it gets there.
  const bool isSound = reach(time, scratch_);
  if (isSound && hasCrossed(scratch_, false)) evaluator.settle(scratch_);
  if (isSound && isTouched_ && evaluator.inputsDiffer(scratch_, data)) {
    evaluator.changeInputs(scratch_, data);
    evaluator.settle(scratch_);
  }
  evaluator.computeOutputs(scratch_);
  // Adding 0 turns a negative zero, which a flow's sign often makes, into a plain one.
  for (const NetworkOutput& output : program_->network.outputs)
    data[output.slot] = floatSlot(scratch_.values[output.at] + 0.0);
}

void Solver::push(Index source, double amount, Time until, Slot* data) {
  if (until == kNever) {
    levels_[source] += amount;
  } else {
    pulses_.push_back({source, amount, until});
    nextPulseEnd_ = std::min(nextPulseEnd_, until);
  }
  setSource(source, data);
}

void Solver::endPulses(Time time, Slot* data) {
  const std::vector<Pulse> before = pulses_;
  std::erase_if(pulses_, [&](const Pulse& pulse) { return pulse.until <= time; });
  nextPulseEnd_ = kNever;
  for (const Pulse& pulse : before) {
    if (pulse.until > time) nextPulseEnd_ = std::min(nextPulseEnd_, pulse.until);
    if (pulse.until <= time) setSource(pulse.source, data);
  }
}

// Summed afresh, since taking a pulse away again would leave a rounding error behind.
void Solver::setSource(Index source, Slot* data) {
  double value = levels_[source];
  for (const Pulse& pulse : pulses_) value += pulse.source == source ? pulse.amount : 0;
  data[program_->network.sources[source].slot] = floatSlot(value);
  touch();
}

std::size_t Solver::bytes() const {
  // Three points, and working memory of about the matrix's size several times over.
  const Network& network = program_->network;
  return (3 * network.start.size() + 16 * network.whole.entries.size()) * sizeof(double);
}

}  // namespace arche
