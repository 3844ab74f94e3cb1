// An island does not know when the next event will touch it, so it plans as if none would. One that does cuts the step
// short at the interpolant's value.
#include "engine/run/network/island_run.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/run/network/polish.h"

namespace arche {
namespace {

NetworkPoint startOf(const Evaluator& evaluator, const Slot* data) {
  const Island& island = evaluator.island;
  NetworkPoint start{.values = {island.start.begin(), island.start.begin() + island.steppedCount},
                     .isSingular = island.startsSingular};
  evaluator.loadInputs(start, data);
  return start;
}

std::string percentText(double share) {
  const double unit = share < 0.1 ? 10 : 1;
  return concat(std::ceil(std::min(share, 1.0) * 100 * unit) / unit, '%');
}

}  // namespace

IslandRun::IslandRun(const Program& program, const Island& island, SolverMemory& memory, const Slot* data)
    : program_(&program),
      island_(&island),
      from_(startOf({program, island, memory.evaluator}, data)),
      stepper_({program, island, memory.evaluator}, from_),
      switching_(island) {
  for (const Delay& delay : island.delays) histories_.emplace_back(delay.length, from_.values[delay.at[0]]);
}

void IslandRun::touch() {
  isTouched_ = true;
  shownTime_ = -1;
}

void IslandRun::assign(const Placement& placement) {
  touch();
  // The last of several to one state holds. A body that fills an array goes upwards, and needs no search.
  if (!assignments_.empty() && placement.at <= assignments_.back().at) {
    const auto place = std::ranges::lower_bound(assignments_, placement.at, {}, &Placement::at);
    if (place->at == placement.at) return void(*place = placement);
    return void(assignments_.insert(place, placement));
  }
  assignments_.push_back(placement);
}

Time IslandRun::due() const {
  // A failure shows when the run tries to go on from the last point that was sound.
  return ending_ == Ending::Failure ? later(from_.time.whole, 1) : to_.time.ceiling();
}

FineTime IslandRun::furthest() const {
  FineTime limit{switching_.nextTest(program_->network, from_.time.whole)};
  for (Index i = 0; i < histories_.size(); ++i) {
    limit = std::min(limit, FineTime{later(from_.time.whole, island_->delays[i].length), from_.time.fraction});
    if (const std::optional<FineTime> next = histories_[i].nextBreak()) limit = std::min(limit, *next);
  }
  return limit;
}

void IslandRun::plan(SolverMemory& memory) {
  if (std::exchange(isPlanned_, true)) return;
  ending_ = Ending::Plain;
  cutTime_ = -1;
  to_.time = {kNever};
  if (!island_->moves()) return;
  const Evaluator evaluator = evaluatorIn(memory);
  const Stepper::Result result = stepper_.step(evaluator, from_, furthest(), to_);
  if (result == Stepper::Result::Failed) return failForWantOfSteps(evaluator);
  if (result == Stepper::Result::Forced) {
    ending_ = Ending::Forced;
  } else if (const std::optional<FineTime> crossing =
                 switching_.findCrossing(evaluator, memory, stepper_, from_, to_)) {
    ending_ = Ending::Crossing;
    if (*crossing != to_.time) stepper_.interpolate(evaluator, from_, *crossing, to_);
  } else {
    for (Index i = 0; i < histories_.size(); ++i) {
      // The step's own start becomes a break once it is recorded.
      const bool meetsOwnStart = roughness_ > 0 && to_.time.whole - from_.time.whole == island_->delays[i].length;
      if (meetsOwnStart || histories_[i].nextBreak() == to_.time) ending_ = Ending::DelayedBreak;
    }
  }
}

void IslandRun::failForWantOfSteps(const Evaluator& evaluator) {
  ending_ = Ending::Failure;
  to_ = from_;
  Index fastest = kNone;
  double highest = 0;
  for (Index i = 0; i < island_->stateCount; ++i) {
    const double pace =
        std::fabs(from_.values[island_->whole.residuals[i]]) / stepper_.scale().allowed(i, from_.values[i]);
    if (pace > highest) fastest = i;
    highest = std::max(highest, pace);
  }
  evaluator.blame(island_->whole);
  failure_ = evaluator.failure();
  if (fastest == kNone) return;
  const CheckedValue& state = island_->checked[fastest];
  failure_ = {state.part, concat("no step is short enough to follow ", state.name, ", which is ", from_.values[fastest],
                                 "; look for growth without bound, a division by a value that nears 0, or a root of a "
                                 "value that turns negative")};
}

bool IslandRun::record(const Evaluator& evaluator, SolverMemory& memory) {
  const double length = from_.time.nanosecondsTo(to_.time);
  std::vector<History::Samples> samples(histories_.size());
  for (Index sample = 0; sample < History::kSamples; ++sample) {
    const bool isInside = sample > 0 && sample + 1 < History::kSamples;
    if (isInside) {
      const double offset = from_.time.fraction + length * sample / (History::kSamples - 1);
      stepper_.interpolate(evaluator, from_, from_.time.atOffset(offset), memory.point);
    }
    const NetworkPoint& point = isInside ? memory.point : sample == 0 ? from_ : to_;
    for (Index i = 0; i < histories_.size(); ++i) samples[i][sample] = point.values[island_->delays[i].argument];
  }
  const Index roughness = std::exchange(roughness_, 0);
  for (Index i = 0; i < histories_.size(); ++i) {
    histories_[i].record(from_.time, length, samples[i], roughness);
    const Index passed = histories_[i].pass(to_.time);
    if (passed > 0 && ending_ == Ending::Plain) ending_ = Ending::DelayedBreak;
    roughness_ = std::max(roughness_, std::max<Index>(passed, 1) - 1);
    if (histories_[i].size() <= limits::kDelayedSteps) continue;
    failure_ = {island_->delays[i].part, concat("a delay spans more than ", limits::kDelayedSteps,
                                                " steps; shorten it, or smooth what moves fast beside it")};
    return false;
  }
  return true;
}

// Makes the planned end the point that counts, and leaves a copy of it in `to_` if the island must start anew there.
bool IslandRun::commit(SolverMemory& memory) {
  const Evaluator evaluator = evaluatorIn(memory);
  if (stepper_.isRungeKutta()) {
    if (const std::optional<StepAudit::Finding> finding = audit_.follow(evaluator, stepper_, from_, to_)) {
      const Network& network = program_->network;
      notices_.push_back(
          {.kind = Notice::Kind::CoarseStep,
           .text = concat("the step of ", durationText(network.step),
                          " is too coarse: ", island_->checked[finding->state].name, " is already off by about ",
                          percentText(finding->error), "; write `step: ", durationText(finding->betterStep),
                          "`, or leave the step out and the solver will choose")});
    }
  }
  if (!histories_.empty() && !record(evaluator, memory)) return false;
  stepper_.finish(from_, to_);
  if (!island_->conditions.empty()) switching_.follow(evaluator, from_, to_);
  std::swap(from_, to_);
  isPlanned_ = false;
  shownTime_ = -1;
  return true;
}

void IslandRun::noteStiffness() {
  if (!stepper_.wasStiff() || std::exchange(hasNotedStiffness_, true)) return;
  notices_.push_back(
      {.kind = Notice::Kind::Stiff,
       .text = concat("the network is stiff: RK4 would be unstable at a step of ", durationText(program_->network.step),
                      ", so an implicit method takes over wherever that is so")});
}

// `to_` is the point as it was before the change.
bool IslandRun::restart(SolverMemory& memory, bool isCrossing, std::optional<Ties>& ties) {
  const Evaluator evaluator = evaluatorIn(memory);
  const SettleOptions options{.peaks = stepper_.scale().peaks(), .ties = ties ? &*ties : nullptr};
  const bool isSettled = switching_.settle(evaluator, memory, {to_, from_, options, isCrossing}, notices_);
  effortOfSettling_ += std::int64_t{memory.settler.modesTried()} * island_->steppedCount;
  ++breaks_;
  isPlanned_ = false;
  shownTime_ = -1;
  if (!isSettled) {
    failure_ = memory.settler.failure(evaluator);
    return false;
  }
  stepper_.restart(evaluator, from_);
  audit_.restart();
  return true;
}

bool IslandRun::advanceTo(SolverMemory& memory, Time time) {
  const FineTime target{time};
  for (Index steps = 0; from_.time < target; ++steps) {
    plan(memory);
    if (to_.time > target) break;
    if (steps == limits::kStepsInANanosecond) failForWantOfSteps(evaluatorIn(memory));
    if (ending_ == Ending::Failure || !commit(memory)) return false;
    if (from_.time != target) ++breaks_;
    if (ending_ == Ending::Plain) continue;

    const Evaluator evaluator = evaluatorIn(memory);
    to_ = from_;
    std::optional<Ties> ties;
    if (island_->hasJumps) ties.emplace(evaluator, from_);
    evaluator.setTime(from_);
    ++crossings_;
    if (ending_ != Ending::DelayedBreak) roughness_ = History::kSwitched;
    if (!restart(memory, ending_ == Ending::Crossing, ties)) return false;
  }
  if (stepper_.wasStiff() && time % program_->network.step == 0) noteStiffness();
  return true;
}

bool IslandRun::differs(const Evaluator& evaluator, const Slot* data) const {
  return !assignments_.empty() || evaluator.inputsDiffer(from_, data);
}

std::optional<Ties> IslandRun::applyChanges(const Evaluator& evaluator, NetworkPoint& point, const Slot* data) const {
  std::optional<Ties> ties;
  if (island_->hasJumps || !assignments_.empty()) ties.emplace(evaluator, point);
  if (!assignments_.empty()) ties->place(point, assignments_);
  evaluator.loadInputs(point, data);
  return ties;
}

void IslandRun::noteUnmetAssignments(const Evaluator& evaluator) {
  shown_ = from_;
  evaluator.computeOutputs(shown_.values);
  for (const auto& [at, value] : std::exchange(assignments_, {})) {
    if (std::fabs(shown_.values[at] - value) <= 1e-6 * std::fabs(value) + 1e-9) continue;
    const Index part = std::ranges::find(island_->outputs, at, &NetworkOutput::at)->part;
    notices_.push_back(
        {Notice::Kind::UnmetAssignment, part, program_->componentOf(part).place,
         concat("a state was assigned ", value, ", but what it is tied to makes it ", shown_.values[at] + 0.0,
                "; assign to that as well, or change the source that holds it")});
  }
}

bool IslandRun::takeChanges(SolverMemory& memory, Time now, const Slot* data) {
  const Evaluator evaluator = evaluatorIn(memory);
  if (!std::exchange(isTouched_, false) || !differs(evaluator, data)) return true;
  if (from_.time < FineTime{now} && island_->moves()) {
    if (cutTime_ == now) {
      to_ = cut_;
    } else {
      stepper_.interpolate(evaluator, from_, {now}, to_);
    }
    if (!commit(memory)) return false;
    noteStiffness();
  }
  from_.time = {now};
  to_ = from_;
  ++changes_;
  roughness_ = History::kSwitched;
  std::optional<Ties> ties = applyChanges(evaluator, from_, data);
  if (!restart(memory, false, ties)) return false;
  if (!assignments_.empty()) noteUnmetAssignments(evaluator);
  return true;
}

// The cubic that has the states and their rates at both ends of the step.
void IslandRun::sketch(const Evaluator& evaluator, const FineTime& moment) {
  const double length = from_.time.nanosecondsTo(to_.time);
  const double share = from_.time.nanosecondsTo(moment) / length;
  shown_ = from_;
  shown_.time = moment;
  for (Index i = 0; i < island_->stateCount; ++i) {
    const double rise = to_.values[i] - from_.values[i];
    const auto departure = [&](const NetworkPoint& end) {
      return length * kSecondsPerNanosecond * end.values[island_->whole.residuals[i]] - rise;
    };
    shown_.values[i] += share * (rise + (1 - share) * ((1 - share) * departure(from_) - share * departure(to_)));
  }
  evaluator.setTime(shown_);
  evaluator.completeWithoutSolving(shown_);
}

IslandRun::Reading IslandRun::read(SolverMemory& memory, Time time, const Slot* data, Fidelity fidelity) {
  const FineTime moment{time};
  // After a failure the values are shown as they are; the run reports it when it gets there.
  const bool isAtStart = !isPlanned_ || !island_->moves() || moment <= from_.time || ending_ == Ending::Failure;
  if (island_->guardsReadLoops) fidelity = Fidelity::Full;
  if (fidelity == Fidelity::Sketch && !stepper_.isRungeKutta()) fidelity = Fidelity::Guard;
  if (!island_->moves() && shownTime_ >= 0) shownTime_ = time;
  // A sketch is always made anew, or it would depend on who has read before.
  if (shownTime_ == time && fidelity != Fidelity::Sketch && shownFidelity_ >= fidelity)
    return {shown_.values.data(), false};
  shownTime_ = time;
  shownFidelity_ = fidelity;

  const Evaluator evaluator = evaluatorIn(memory);
  const bool hasChanged = isTouched_ && differs(evaluator, data);
  if (isAtStart) {
    shown_ = from_;
  } else if (moment == to_.time) {
    shown_ = to_;
  } else if (hasChanged) {
    if (std::exchange(cutTime_, time) != time) stepper_.interpolate(evaluator, from_, moment, cut_);
    shown_ = cut_;
  } else if (fidelity == Fidelity::Sketch) {
    sketch(evaluator, moment);
  } else {
    stepper_.interpolate(evaluator, from_, moment, shown_);
  }
  if (hasChanged) {
    shown_.time = moment;
    std::optional<Ties> ties = applyChanges(evaluator, shown_, data);
    memory.settler.settle(evaluator, shown_,
                          {switching_.slacks(), stepper_.scale().peaks(), {}, ties ? &*ties : nullptr});
  } else if (fidelity == Fidelity::Full && !island_->loops.empty() && !shown_.isSingular && stepper_.isImplicit()) {
    polishLoops(evaluator, stepper_.scale(), shown_.values, memory.point.values);
  }
  evaluator.computeOutputs(shown_.values);
  return {shown_.values.data(), true};
}

Look IslandRun::nextLook(Time now) const {
  if (!isPlanned_) return {later(now, 1)};
  const Look atEnd{std::max(due(), later(now, 1)), ending_ != Ending::Plain};
  if (!island_->moves() || program_->network.step != 0 || ending_ == Ending::Failure) return atEnd;

  // A long step is cut into pieces, so that straight lines between them stay within a thousandth of each state's peak.
  const double length = from_.time.nanosecondsTo(to_.time);
  double bulge = 0;
  for (Index i = 0; i < island_->stateCount; ++i) {
    const double rise = to_.values[i] - from_.values[i];
    const auto departure = [&](const NetworkPoint& point) {
      return std::fabs(length * kSecondsPerNanosecond * point.values[island_->whole.residuals[i]] - rise) / 4;
    };
    const double size = std::max(stepper_.scale().peaks()[i], std::fabs(to_.values[i])) + 1e-12;
    bulge = std::max(bulge, std::max(departure(from_), departure(to_)) / size);
  }
  double pieces = std::sqrt(bulge / 1e-3);
  for (const Index phase : island_->phases)
    pieces = std::max(pieces, std::fabs(to_.values[phase] - from_.values[phase]) / 0.1);
  if (!(pieces > 1)) return atEnd;
  const Time gap = (atEnd.time - from_.time.whole) / static_cast<Time>(std::ceil(std::min(pieces, 32.0))) + 1;
  const Time next = later(now, gap - (now - from_.time.whole) % gap);
  return next < atEnd.time ? Look{next} : atEnd;
}

std::size_t IslandRun::bytes() const {
  std::size_t sum = sizeof(IslandRun) + (3 * island_->start.size() + 12 * island_->conditions.size()) * sizeof(double);
  sum += cut_.values.size() * sizeof(double);
  for (const History& history : histories_) sum += history.bytes();
  return sum + stepper_.bytes();
}

}  // namespace arche
