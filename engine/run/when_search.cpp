// `and` and `or` leave some comparisons unmade. Those cannot matter until one that is made has changed, and then the
// search begins again from there.
#include "engine/run/when_search.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/run/waits.h"
#include "engine/vm/float_shapes.h"

namespace arche {
namespace {

constexpr double kNoCurve = std::numeric_limits<double>::quiet_NaN();

double curveOf(const Program& program, const Rehearsal::Probe& probe) {
  const FloatShape shape = shapeOf(program.code[probe.position].op);
  if (shape == FloatShape::AtEquality) return probe.left - probe.right;
  return shape == FloatShape::AtMultiples ? probe.left / probe.right : probe.left;
}

// It has some slack, or the rounding in a difference of equal values would be taken for endless crossings.
Band bandOf(const Program& program, const Rehearsal::Probe& probe) {
  const Instruction& instruction = program.code[probe.position];
  const double value = curveOf(program, probe);
  double slack = 1e-12 * std::fabs(probe.left);
  Band band{value >= 0 ? 0 : -HUGE_VAL, value <= 0 ? 0 : HUGE_VAL};
  switch (shapeOf(instruction.op)) {
    case FloatShape::Periodic:
      return {.isPhase = true};
    case FloatShape::AtZero:
      slack = 1e-10;
      break;
    case FloatShape::AtWholes:
    case FloatShape::AtMultiples:
      band = {std::floor(value), std::floor(value) + 1};
      slack = 1e-14 * std::fabs(value);
      break;
    case FloatShape::AtHalves:
      band = {std::round(value) - 0.5, std::round(value) + 0.5};
      break;
    case FloatShape::AtPoints: {
      const std::vector<double>& axis = program.tables[instruction.n].x;
      const Index cell = cellOn(axis, value);
      band = {cell == 0 ? -HUGE_VAL : axis[cell - 1], cell == axis.size() ? HUGE_VAL : axis[cell]};
      break;
    }
    default:
      break;
  }
  return std::isfinite(value) ? Band{band.low - slack, band.high + slack} : Band{};
}

}  // namespace

// A busy part tests its `when`s itself, when its job ends.
void WhenSearch::listGuards(Index part) {
  PartState& state = state_.parts[part];
  if (state.isStoodIn || state.health != Health::Up) return;
  if (state.component->awaitsNetwork) {
    for (const Wait& wait : state_.pendingOf(state).waits) {
      if (isTested(state, wait)) guards_.push_back({part, nullptr, &wait});
    }
  }
  if (state.isBusy()) return;
  for (const Index index : machines_.activeWhens(state)) {
    const Transition& transition = state.machine().transitions[index];
    const bool isNoted = transition.unsimulated != kNone && state_.notedUnsimulated[transition.unsimulated];
    if (transition.readsNetwork && !isNoted) guards_.push_back({part, &transition});
  }
}

bool WhenSearch::tryGuard(const Guard& guard, Time time) {
  PartState& part = state_.parts[guard.part];
  if (guard.wait != nullptr)
    return rehearsal_.tryCondition(part, *guard.wait, time, fidelity_) != Rehearsal::Verdict::False;
  const Rehearsal::Verdict verdict = rehearsal_.tryGuard(part, guard.transition->guard, time, fidelity_);
  const bool isArmed = Configuration(state_, part).latch(*guard.transition) == kArmed;
  return verdict == Rehearsal::Verdict::OwesNote || (verdict == Rehearsal::Verdict::True) == isArmed;
}

bool WhenSearch::isDue(Index part, Time time) {
  guards_.clear();
  listGuards(part);
  return std::ranges::any_of(guards_, [&](const Guard& guard) { return tryGuard(guard, time); });
}

void WhenSearch::begin(Time time, Time horizon) {
  origin_ = time;
  wasDue_ = false;
  turnsPerNanosecond_ = 0;
  positions_.clear();
  bands_.clear();
  first_.values.clear();
  for (Guard& guard : guards_) {
    wasDue_ = tryGuard(guard, time) || wasDue_;
    for (const Rehearsal::Probe& probe : rehearsal_.probes()) {
      positions_.push_back(probe.position);
      bands_.push_back(bandOf(program_, probe));
      first_.values.push_back(curveOf(program_, probe));
    }
    guard.endOfCurves = sizeOf(bands_);
    // TypeScript shows no comparisons, so it is tried at even times instead, for which a last curve asks.
    if (rehearsal_.ranScript() && program_.network.step == 0)
      turnsPerNanosecond_ = 5 / static_cast<double>(horizon - time + 1);
  }
  bands_.push_back({.isPhase = true});
  first_.values.push_back(0);
  bands = bands_;
}

void WhenSearch::take(Sample& sample) {
  sample.hasChanged = false;
  sample.values.assign(bands_.size(), kNoCurve);
  sample.values.back() = sample.time * turnsPerNanosecond_;
  const Time time = origin_ + static_cast<Time>(sample.time);
  Index curve = 0;
  for (const Guard& guard : guards_) {
    sample.hasChanged = tryGuard(guard, time) || sample.hasChanged;
    for (const Rehearsal::Probe& probe : rehearsal_.probes()) {
      if (curve == guard.endOfCurves || positions_[curve] != probe.position) break;
      const double value = sample.values[curve] = curveOf(program_, probe);
      const bool hasLeft = value < bands_[curve].low || value > bands_[curve].high;
      sample.hasChanged = sample.hasChanged || hasLeft;
      ++curve;
      if (hasLeft) break;
    }
    curve = guard.endOfCurves;
  }
}

// Each read inside a written step costs as much as the step, and in most steps nothing happens.
bool WhenSearch::isQuietInSketch() {
  if (program_.network.step == 0) return false;
  fidelity_ = Fidelity::Sketch;
  const bool isQuiet = search_.isPlainlyUnchanged(*this, first_, last_);
  fidelity_ = Fidelity::Guard;
  return isQuiet;
}

Time WhenSearch::find(std::span<const Index> parts, Time horizon) {
  guards_.clear();
  for (const Index part : parts) listGuards(part);
  if (guards_.empty()) return kNever;

  constexpr Time kLongestSpan = Time{1} << 52U;
  constexpr int kMostRestarts = 1000;
  Time time = state_.now;
  for (int restarts = 0; time < horizon; ++restarts) {
    const Time end = std::min(horizon, later(time, kLongestSpan));
    begin(time, end);
    if ((wasDue_ && restarts > 0) || restarts == kMostRestarts) return time;
    last_.time = static_cast<double>(end - time);
    take(last_);
    const std::optional<double> change = isQuietInSketch() ? std::nullopt : search_.find(*this, first_, last_);
    if (!change && end == horizon) return kNever;
    time = change ? time + static_cast<Time>(*change) : end;
  }
  return time > state_.now ? time : kNever;
}

}  // namespace arche
