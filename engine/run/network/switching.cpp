// A crossing is taken a little past its limit, by a slack that is far below the tolerance and far above rounding. So
// the argument has a definite sign there, and the new mode does not at once undo itself.
#include "engine/run/network/switching.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/text.h"
#include "engine/run/network/chatter.h"

namespace arche {
namespace {

// Whether every value of `middle` lies one share of the way from `one` to `other`. It then is the average that
// switching between those two ever faster would give. Otherwise it is something else, such as a half-open switch.
bool liesBetween(const Evaluator& evaluator, NetworkPoint one, NetworkPoint middle, NetworkPoint other) {
  for (NetworkPoint* point : {&one, &middle, &other}) evaluator.computeOutputs(point->values);
  std::vector<Index> compared(evaluator.island.whole.residuals.begin(),
                              evaluator.island.whole.residuals.begin() + evaluator.island.stateCount);
  for (const NetworkOutput& output : evaluator.island.outputs) compared.push_back(output.at);
  std::optional<double> firstShare;
  for (const Index at : compared) {
    const double span = other.values[at] - one.values[at];
    if (at < evaluator.island.stateCount || std::fabs(span) <= 1e-6 * std::fabs(one.values[at]) + 1e-12) continue;
    const double share = (middle.values[at] - one.values[at]) / span;
    if (!(std::fabs(share - firstShare.value_or(share)) < 1e-4)) return false;
    firstShare = share;
  }
  return true;
}

}  // namespace

class Switching::StepCurves final : public Curves {
 public:
  StepCurves(Switching& switching, const Evaluator& evaluator, SolverMemory& memory, Stepper& stepper,
             const NetworkPoint& from, const NetworkPoint& to)
      : switching_(switching), evaluator_(evaluator), scratch_(memory.point), stepper_(stepper), from_(from), to_(to) {
    const Island& island = evaluator.island;
    memory.bands.clear();
    for (Index i = 0; i < island.conditions.size(); ++i) {
      if (!isFollowed(i)) continue;
      const HeldCondition held(evaluator.program, island.conditions[i], from.values.data());
      const double slack = held.slides() ? 1e-9 : switching.slacks_[i];
      const Band limits = held.limits();
      memory.bands.push_back({limits.low - slack, limits.high + slack});
    }
    if (!memory.bands.empty()) memory.bands.resize(memory.bands.size() + island.phases.size(), {.isPhase = true});
    bands = memory.bands;
  }

  void take(Sample& sample) override {
    const bool isSound = stepper_.interpolate(evaluator_, from_, from_.time.atOffset(sample.time), scratch_);
    read(scratch_, sample);
    sample.hasChanged = sample.hasChanged || !isSound;
  }

  void read(const NetworkPoint& point, Sample& sample) {
    const Island& island = evaluator_.island;
    sample.hasChanged = false;
    sample.values.clear();
    for (Index i = 0; i < island.conditions.size(); ++i) {
      if (!isFollowed(i)) continue;
      const HeldCondition held(evaluator_.program, island.conditions[i], point.values.data());
      const double excess = held.excess();
      const bool isExcused = excess > 0 && excuses_ && isFirstWobble(i, point, excess);
      if (isExcused) excused_ = i;
      sample.values.push_back(isExcused ? held.nearestLimit() : held.curve());
      sample.hasChanged = sample.hasChanged || (excess >= 0 && !isExcused && held.hasLeft(switching_.slacks_[i]));
      Track& track = switching_.tracks_[i];
      const double near =
          4 * (track.overshoot + switching_.slacks_[i]) + evaluator_.program.network.tolerance * track.peak();
      if (-excess > near) track.clearAt = std::min(track.clearAt, point.time);
    }
    for (const Index phase : island.phases) sample.values.push_back(point.values[phase]);
  }

  // Whether a wobble was excused that has turned out to be the start of this crossing. None is excused after that.
  bool regretsExcuse(double crossing) {
    if (excused_ == kNone) return false;
    stepper_.interpolate(evaluator_, from_, from_.time.atOffset(crossing), scratch_);
    excuses_ =
        HeldCondition(evaluator_.program, evaluator_.island.conditions[excused_], scratch_.values.data()).excess() <= 0;
    return !excuses_;
  }

 private:
  // An argument often leaves its limit with no slope, and the interpolant's may then be a hair the wrong way.
  [[nodiscard]] bool isFirstWobble(Index number, const NetworkPoint& point, double excess) const {
    const Condition& condition = evaluator_.island.conditions[number];
    const auto clearanceAt = [&](const NetworkPoint& end) {
      return -HeldCondition(evaluator_.program, condition, end.values.data()).excess();
    };
    const FineTime& start = from_.time;
    if (!condition.readsStates || start.nanosecondsTo(point.time) >= 1e-3 * start.nanosecondsTo(to_.time)) return false;
    // A long step may end far beyond any size that the argument has had.
    const double peak = switching_.tracks_[number].peak();
    const double size = peak > 0 ? std::min(peak, clearanceAt(to_)) : clearanceAt(to_);
    return std::max(excess, clearanceAt(from_)) < 1e-7 * size;
  }

  [[nodiscard]] bool isFollowed(Index number) const {
    const Condition& condition = evaluator_.island.conditions[number];
    return (condition.moves || from_.slides) && from_.time.whole >= switching_.tracks_[number].chattersUntil;
  }

  Switching& switching_;
  const Evaluator& evaluator_;
  NetworkPoint& scratch_;
  Stepper& stepper_;
  const NetworkPoint& from_;
  const NetworkPoint& to_;
  bool excuses_ = true;
  Index excused_ = kNone;
};

std::optional<FineTime> Switching::findCrossing(const Evaluator& evaluator, SolverMemory& memory, Stepper& stepper,
                                                const NetworkPoint& from, const NetworkPoint& to) {
  if (tracks_.empty()) return std::nullopt;
  StepCurves curves(*this, evaluator, memory, stepper, from, to);
  if (!curves.bands.empty()) {
    memory.first.time = from.time.fraction;
    memory.last.time = from.time.offsetOf(to.time);
    curves.resolution = std::clamp(1e-11 * (memory.last.time - memory.first.time), 1e-15, 1e-4);
    const auto search = [&] {
      curves.read(from, memory.first);
      curves.read(to, memory.last);
      return memory.search.find(curves, memory.first, memory.last);
    };
    std::optional<double> offset = search();
    if (offset && curves.regretsExcuse(*offset)) offset = search();
    if (offset) return *offset == memory.last.time ? to.time : from.time.atOffset(*offset);
  }
  for (Index i = 0; i < tracks_.size() && from.time.whole < chattersUntil_; ++i) {
    if (HeldCondition(evaluator.program, evaluator.island.conditions[i], to.values.data()).hasLeft(slacks_[i]))
      return to.time;
  }
  return std::nullopt;
}

Time Switching::nextTest(const Network& network, Time now) const {
  return now < chattersUntil_ ? later(now, chatterPeriod(network, now)) : kNever;
}

double Switching::usualSlack(const Condition& condition, Index number, const Cell& cell) const {
  const Track& track = tracks_[number];
  // The two sides may be in different units, as a diode's current and voltage are.
  const double size = track.peaks[cell.number > 0 ? 1 : 0] + 1e-6 * track.peak();
  return track.widening + (condition.readsLoop ? 1e-11 * size + (condition.isInLoop ? 1e-12 : 1e-30) : 0);
}

void Switching::follow(const Evaluator& evaluator, const NetworkPoint& from, const NetworkPoint& end) {
  // A spike that is over within a nanosecond says nothing of an argument's usual size.
  if (end.time.whole - from.time.whole < 2) return;
  for (Index i = 0; i < tracks_.size(); ++i) {
    const Condition& condition = evaluator.island.conditions[i];
    const HeldCondition held(evaluator.program, condition, end.values.data());
    if (!condition.readsStates || held.slides()) continue;
    const double distance = -HeldCondition(evaluator.program, condition, from.values.data()).excess();
    double& peak = tracks_[i].peaks[held.cell().number > 0 ? 1 : 0];
    if (!(std::max(distance, -held.excess()) > peak)) continue;
    peak = std::max(distance, -held.excess());
    slacks_[i] = std::max(slacks_[i], usualSlack(condition, i, held.cell()));
  }
}

bool Switching::trySliding(const Evaluator& evaluator, SolverMemory& memory, const Change& change, Index number,
                           bool isAtLimit, std::vector<Notice>& notices) {
  const Condition& condition = evaluator.island.conditions[number];
  const HeldCondition held(evaluator.program, condition, change.point.values.data());
  if (condition.column == kNone || held.slides()) return false;
  // Keeping the argument where it is, a hair from the limit, spares the impulse that would put it there. But a diode's
  // curve would seem to jump anywhere but at its very corner.
  NetworkPoint trial = change.point;
  startSliding(condition, isAtLimit && !condition.isInLoop ? held.curve() : held.nearestLimit(), trial.values.data());
  if (memory.settler.settle(evaluator, trial, change.options) != Settler::Outcome::Settled ||
      !HeldCondition(evaluator.program, condition, trial.values.data()).slides() ||
      (isAtLimit && !liesBetween(evaluator, change.before, trial, change.point)))
    return false;

  Track& track = tracks_[number];
  track.widening =
      std::max(track.widening, 1e-10 * track.peak() + (isAtLimit ? 2 * std::fabs(held.excess()) : 0) + 1e-20);
  track.streak = 0;
  change.point = std::move(trial);
  notices.push_back({Notice::Kind::Sliding, condition.part, condition.place,
                     "this condition chatters, so while that lasts it is held at its limit, and what it switches is "
                     "shown as an average; the result does not drift"});
  return true;
}

void Switching::startChattering(const Evaluator& evaluator, Index number, Time now, std::vector<Notice>& notices) {
  const Time period = chatterPeriod(evaluator.program.network, now);
  const Condition& condition = evaluator.island.conditions[number];
  if (now >= tracks_[number].chattersUntil) {
    notices.push_back({Notice::Kind::Chatter, condition.part, condition.place,
                       concat("this condition chatters, so it is tested only every ", durationText(period),
                              " while that lasts, and the result may drift; hysteresis would cure it")});
  }
  chattersUntil_ = tracks_[number].chattersUntil = later(now, kChatterMemory * period);
}

void Switching::noteCrossing(const Evaluator& evaluator, SolverMemory& memory, const Change& change, Index number,
                             std::vector<Notice>& notices) {
  const Network& network = evaluator.program.network;
  const Condition& condition = evaluator.island.conditions[number];
  const HeldCondition before(evaluator.program, condition, change.before.values.data());
  Track& track = tracks_[number];
  const Time now = change.point.time.whole;
  // The interpolant may cross a little before the equations do. It keeps doing so where it shows rounding, as it can
  // for the values that an ideal switch leaves to derivatives.
  const HeldCondition after(evaluator.program, condition, change.point.values.data());
  if (!before.slides() && after.cell() == before.cell() && !after.hasLeft(slacks_[number]) &&
      now >= track.chattersUntil) {
    if (now - std::exchange(track.lastCrossing, now) < 10)
      track.widening = std::max(4 * track.widening, 4 * before.excess());
    return;
  }
  const double negligible = network.tolerance * track.peak();
  const bool wentNowhere = condition.readsStates && !before.slides() && before.nearestLimit() == track.limit &&
                           track.clearAt > change.point.time;
  const bool isRapid = now - track.lastCrossing < chatterPeriod(network, now);
  ++track.crossings;
  track.streak = wentNowhere ? track.streak + 1 : 0;
  track.limit = before.nearestLimit();
  track.overshoot = before.slides() ? 0 : before.excess();
  track.clearAt = {kNever};
  track.lastCrossing = now;

  if (now < track.chattersUntil) return startChattering(evaluator, number, now, notices);
  if (track.streak == 0 && !before.slides()) track.widening /= 4;
  if (track.streak % 8 == 2 && trySliding(evaluator, memory, change, number, true, notices)) return;
  if (track.streak > 4) {
    const double wider = std::max({2 * track.widening, 2 * track.overshoot, 1e-13 * track.peak(), 1e-20});
    track.widening = std::min(wider, std::max(negligible, 1e-12));
  }
  if (track.streak > 200 && isRapid) startChattering(evaluator, number, now, notices);
}

// No mode agrees with itself. That is harmless when it is a matter of rounding.
bool Switching::mendUnsettled(const Evaluator& evaluator, SolverMemory& memory, const Change& change,
                              std::vector<Notice>& notices) {
  const bool metContradiction = memory.settler.metContradiction();
  for (Index i = 0; i < tracks_.size(); ++i) {
    const HeldCondition held(evaluator.program, evaluator.island.conditions[i], change.point.values.data());
    if (!held.hasLeft(10 * evaluator.program.network.tolerance * (tracks_[i].peak() + 1))) continue;
    if (metContradiction) return false;
    if (trySliding(evaluator, memory, change, i, false, notices)) return true;
    startChattering(evaluator, i, change.point.time.whole, notices);
  }
  return true;
}

bool Switching::settle(const Evaluator& evaluator, SolverMemory& memory, Change change, std::vector<Notice>& notices) {
  const std::vector<Condition>& conditions = evaluator.island.conditions;
  for (Index i = 0; i < conditions.size() && change.point.slides; ++i) {
    // Rounding has moved the argument off its edge.
    double* values = change.point.values.data();
    double& edge = values[conditions[i].at + Condition::kEdge];
    const bool slides = values[conditions[i].at + Condition::kSlides] != 0;
    if (slides && std::fabs(values[conditions[i].argument] - edge) <= slacks_[i]) edge = values[conditions[i].argument];
  }
  change.options.slacks = slacks_;
  const Settler::Outcome outcome = memory.settler.settle(evaluator, change.point, change.options);
  if (outcome == Settler::Outcome::Failed) return false;
  if (outcome == Settler::Outcome::Unsettled && !mendUnsettled(evaluator, memory, change, notices)) return false;

  for (Index i = 0; i < conditions.size(); ++i) {
    const HeldCondition before(evaluator.program, conditions[i], change.before.values.data());
    const auto held = [&] { return HeldCondition(evaluator.program, conditions[i], change.point.values.data()); };
    if (change.isCrossing && before.hasLeft(slacks_[i])) {
      noteCrossing(evaluator, memory, change, i, notices);
    } else if (!before.slides() && before.cell() != held().cell()) {
      // Something else has changed it, which is no part of any chatter of its own.
      tracks_[i].clearAt = {};
    }
  }
  for (Index i = 0; i < conditions.size(); ++i) {
    const HeldCondition held(evaluator.program, conditions[i], change.point.values.data());
    slacks_[i] = usualSlack(conditions[i], i, held.cell());
    // What the search saw beyond this point will not happen.
    if (tracks_[i].clearAt > change.point.time) tracks_[i].clearAt = {kNever};
    const bool chatters = change.point.time.whole < tracks_[i].chattersUntil;
    if (!held.slides() && !chatters && held.hasLeft(slacks_[i] / 2)) slacks_[i] += 2 * held.excess() + 1e-30;
  }
  return true;
}

}  // namespace arche
