// A depth-first search over modes. Changing every wrong cell at once nearly always ends in a round or two, but it can
// cycle, and then the cells are changed one at a time.
//
// In some modes ideal parts tie states together, as an open switch ties a coil's current to 0. The impulse that would
// force them then decides which diodes conduct.
#include "engine/vm/network/settler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/random.h"
#include "engine/base/text.h"

namespace arche {
namespace {

bool hasTwoSides(const Condition& condition) { return condition.kind <= ConditionKind::Sign; }

}  // namespace

Slot fingerprintOfMode(std::span<const Condition> conditions, const double* values, bool onlySwitches) {
  Slot hash = 0;
  for (const Condition& condition : conditions) {
    if (onlySwitches && !hasTwoSides(condition)) continue;
    const double* own = values + condition.at;
    const double cell = own[Condition::kSlides] != 0 ? 0.5 : own[Condition::kCell] + own[Condition::kIsAtZero] / 4;
    hash = random::seededStream(static_cast<std::uint64_t>(hash), static_cast<std::uint64_t>(floatSlot(cell)));
  }
  return hash;
}

std::span<double> Settler::Task::mode() const {
  const std::vector<Condition>& conditions = evaluator.island.conditions;
  if (conditions.empty()) return {};
  return {&point.values[conditions[0].at], conditions.size() * Condition::kValues};
}

Settler::Outcome Settler::settle(const Evaluator& evaluator, NetworkPoint& point, const SettleOptions& options) {
  const Task task{evaluator, point, options};
  const std::span<double> mode = task.mode();
  origin_ = point.values;
  firstMode_.assign(mode.begin(), mode.end());
  fallback_.clear();
  contradictoryParts_.clear();
  tookImpulse_ = false;
  modesTried_ = 0;
  if (search(task, Reach::WrongCells)) return Outcome::Settled;

  const std::vector<double> lastResort = fallback_.empty() ? firstMode_ : fallback_;
  std::ranges::copy(lastResort, mode.begin());
  // A diode's current may be a hair below 0, so that it cannot conduct, though with none at all it would. A mode that
  // ties the current takes that hair away.
  if (tryMode(task) == Verdict::Solvable && point.isSingular) {
    keepStates(task);
    if (search(task, Reach::WrongCells)) return Outcome::Settled;
    std::ranges::copy(lastResort, mode.begin());
  }
  // Where a latch's branch ends, the next lies beyond cells that are not wrong.
  if (search(task, Reach::WholeLoops)) return Outcome::Settled;
  std::ranges::copy(lastResort, mode.begin());
  return tryMode(task) == Verdict::Impossible || fallback_.empty() ? Outcome::Failed : Outcome::Unsettled;
}

bool Settler::search(const Task& task, Reach reach) {
  const std::vector<Condition>& conditions = task.evaluator.island.conditions;
  const std::span<double> mode = task.mode();
  visited_.clear();
  forkCount_ = 0;
  const Index mostTries = 64 + 8 * std::min<Index>(sizeOf(conditions), 500);
  for (Index tries = 0; tries < mostTries; ++tries) {
    const Verdict verdict = tryMode(task);
    const bool isFirst = ++modesTried_ == 1;
    if (verdict == Verdict::Right) return true;
    if (verdict == Verdict::Jumped) {
      visited_.clear();
      forkCount_ = 0;
      continue;
    }
    // An interpolated point is a hair off the ties of its own mode, and the next mode must not take that for a voltage.
    if (verdict == Verdict::Solvable && isFirst && task.point.isSingular) keepStates(task);
    // The mode that the first change asks for is a better last resort than the one that it leaves.
    if (verdict == Verdict::Solvable && (fallback_.empty() || fallback_ == firstMode_))
      fallback_.assign(mode.begin(), mode.end());

    visited_.push_back(fingerprintOfMode(conditions, task.point.values.data()));
    if (forkCount_ == forks_.size()) forks_.emplace_back();
    Fork& fork = forks_[forkCount_++];
    fork.mode.assign(mode.begin(), mode.end());
    if (reach == Reach::WholeLoops) suspectLoops(task);
    fork.changes = changes_;
    fork.next = verdict == Verdict::Impossible || reach == Reach::WholeLoops ? 1 : 0;
    if (!chooseNextMode(task)) break;
  }
  return false;
}

bool Settler::chooseNextMode(const Task& task) {
  const std::span<double> mode = task.mode();
  while (forkCount_ > 0) {
    Fork& fork = forks_[forkCount_ - 1];
    if (fork.next > fork.changes.size()) {
      --forkCount_;
      continue;
    }
    const std::span<const Change> all = fork.changes;
    std::ranges::copy(fork.mode, mode.begin());
    for (const Change& change : fork.next == 0 ? all : all.subspan(fork.next - 1, 1))
      hold(task.evaluator.island.conditions[change.condition], change.cell, task.point.values.data());
    ++fork.next;
    if (std::ranges::find(visited_, fingerprintOfMode(task.evaluator.island.conditions, task.point.values.data())) ==
        visited_.end())
      return true;
  }
  return false;
}

// A mode that was wrong may have led a loop astray.
void Settler::restoreOrigin(const Task& task) const {
  for (const Index unknown : task.evaluator.island.whole.unknowns) task.point.values[unknown] = origin_[unknown];
}

void Settler::keepStates(const Task& task) {
  std::copy_n(task.point.values.begin(), task.evaluator.island.stateCount, origin_.begin());
  if (task.options.ties == nullptr) return;
  restoreOrigin(task);
  task.options.ties->goOnFrom(task.point);
}

bool Settler::findWrongCells(const Task& task, bool onlyBeforeLoops) {
  const std::vector<Condition>& conditions = task.evaluator.island.conditions;
  changes_.clear();
  for (Index i = 0; i < conditions.size(); ++i) {
    const HeldCondition held(task.evaluator.program, conditions[i], task.point.values.data());
    if (onlyBeforeLoops && (conditions[i].readsLoop || held.slides())) continue;
    // Slack is for rounding, and an argument that is exactly on its limit has none. But a diode with no voltage and no
    // current is right either way, and so is what has just stopped sliding.
    const double slack = task.options.slacks.empty() ? 0 : task.options.slacks[i];
    const bool hasChanged = held.cell().number != firstMode_[i * Condition::kValues];
    const bool mayRest = conditions[i].isInLoop || (hasChanged && slack > 0);
    const bool isWrong = held.excess() == 0 ? !mayRest && held.hasLeft(0) : held.hasLeft(slack);
    if (isWrong) changes_.push_back({i, held.rightCell()});
  }
  return !changes_.empty();
}

Settler::Verdict Settler::tryMode(const Task& task) {
  const auto& [evaluator, point, options] = task;
  const Island& island = evaluator.island;
  double* const values = point.values.data();
  restoreOrigin(task);
  const auto slides = [&](const Condition& condition) {
    return condition.column != kNone && values[condition.at + Condition::kSlides] != 0;
  };
  point.slides = std::ranges::any_of(island.conditions, slides);
  evaluator.computeHeld(values);

  // What can be decided without the loops comes first, so that they see no glitch, and a latch among them keeps its
  // state.
  if (!island.conditions.empty() && (!island.loops.empty() || options.ties != nullptr) &&
      island.constraints.residuals.empty()) {
    evaluator.completeWithoutSolving(point);
    if (findWrongCells(task, true)) return Verdict::Wrong;
  }
  if (options.ties != nullptr && options.ties->follow(point)) std::copy_n(values, island.stateCount, origin_.begin());

  const Solution solution = point.slides ? Solution::Several : evaluator.complete(values, options.constraintWeights);
  point.isSingular = solution == Solution::Several || solution == Solution::Contradiction;
  if (point.isSingular) return tryWithImpulses(task);
  if (solution == Solution::Single) return findWrongCells(task, false) ? Verdict::Solvable : Verdict::Right;
  if (findWrongCells(task, false)) return Verdict::Wrong;
  suspectLoops(task);
  return Verdict::Impossible;
}

void Settler::suspectLoops(const Task& task) {
  const std::vector<Condition>& conditions = task.evaluator.island.conditions;
  changes_.clear();
  for (Index i = 0; i < conditions.size(); ++i) {
    const HeldCondition held(task.evaluator.program, conditions[i], task.point.values.data());
    if (held.slides()) {
      changes_.push_back({i, {held.limits().low}});
      changes_.push_back({i, {held.limits().high}});
    } else if (conditions[i].readsLoop && hasTwoSides(conditions[i])) {
      changes_.push_back({i, {1 - held.cell().number}});
    }
  }
}

// In a short circuit some current could be anything. The conditions that it moves are those that could break it.
void Settler::findSuspects(const Task& task) {
  const auto& [evaluator, point, options] = task;
  const Island& island = evaluator.island;
  evaluator.completeWithoutSolving(point);
  std::vector<double> moved = point.values;
  impulses_.moveWhatIsFree(island, moved.data());
  evaluator.code().run(island.rateCode, moved.data());
  evaluator.code().run(island.checkCode, moved.data());

  suspectLoops(task);
  std::erase_if(changes_, [&](const Change& change) {
    const Condition& condition = island.conditions[change.condition];
    return std::fabs(moved[condition.argument] - point.values[condition.argument]) < 1e-9;
  });
  // What has only just changed is the likelier to be right.
  std::ranges::stable_partition(changes_, [&](const Change& change) {
    return point.values[island.conditions[change.condition].at] == firstMode_[change.condition * Condition::kValues];
  });

  // With nothing that could switch, a curve is merely flat where it was tried.
  if (island.conditions.empty() && island.inputs.empty()) return;
  contradictoryParts_.clear();
  evaluator.computeOutputs(moved);
  std::vector<double> unmoved = point.values;
  evaluator.computeOutputs(unmoved);
  for (const NetworkOutput& output : island.outputs) {
    const bool isMoved = !(std::fabs(moved[output.at] - unmoved[output.at]) < 1e-9);
    if (isMoved && (contradictoryParts_.empty() || contradictoryParts_.back() != output.part))
      contradictoryParts_.push_back(output.part);
  }
  if (contradictoryParts_.empty()) contradictoryParts_ = island.whole.parts;
}

Settler::Verdict Settler::tryWithImpulses(const Task& task) {
  const auto& [evaluator, point, options] = task;
  const Island& island = evaluator.island;
  const Impulses::Result result = impulses_.resolve(evaluator, point, options.peaks);
  if (result == Impulses::Result::Contradiction && !point.slides) {
    findSuspects(task);
    return Verdict::Impossible;
  }
  const bool isSound = result <= Impulses::Result::Jumped && evaluator.completeWithoutSolving(point);
  if (result == Impulses::Result::Jumped) {
    // The mode must hold while the impulse lasts. It need not afterwards: a diode may pass one and then block.
    findWrongCells(task, false);
    std::erase_if(changes_, [&](const Change& change) {
      return !island.conditions[change.condition].readsLoop && !point.slides;
    });
    if (!changes_.empty()) return Verdict::Wrong;
    keepStates(task);
    tookImpulse_ = true;
    return Verdict::Jumped;
  }
  if (isSound) return findWrongCells(task, false) ? Verdict::Solvable : Verdict::Right;
  if (result != Impulses::Result::Calm) evaluator.blame(island.whole);
  suspectLoops(task);
  return Verdict::Impossible;
}

NetworkFailure Settler::failure(const Evaluator& evaluator) const {
  if (contradictoryParts_.empty()) return evaluator.failure();
  return {contradictoryParts_[0],
          concat("the equations of ", evaluator.listParts(contradictoryParts_),
                 " contradict each other, as when ideal switches short a source, or leave a source's flow nowhere to "
                 "go; give a switch some resistance or some leak")};
}

}  // namespace arche
