// All of it comes from the matrix of a backward Euler step that takes next to no time. Given what is left of the
// equations, that matrix gives the jump, which conserves charge, flux and momentum. Given the rates instead, it gives
// the values that keep the ties as they are. The two are never asked together, since rounding over so short a time
// would swamp the second.
#include "engine/vm/network/impulses.h"

#include <algorithm>
#include <cmath>

namespace arche {
namespace {

// In seconds.
constexpr double kNoTime = 1e-30;
// Conditions see an impulse as a spike of this length, beside which the spikes of rounding are still small.
constexpr double kSpikeLength = 1e-15;

bool slides(const Condition& condition, const double* values) {
  return condition.column != kNone && values[condition.at + Condition::kSlides] != 0;
}

}  // namespace

// Meets the equations that can be met so. The unknowns that they leave free keep their values.
bool Impulses::solveWithStatesFixed(const Evaluator& evaluator, NetworkPoint& point) {
  double* const values = point.values.data();
  if (!point.slides) return evaluator.computeAll(values) != Solution::NotFound;
  states_.assign(values, values + evaluator.island.stateCount);
  const Solution solution = evaluator.newton().solve(CodedEquations(evaluator.code(), evaluator.island.sliding), values,
                                                     {.step = {states_, 0}, .triesOtherGuesses = false});
  std::ranges::copy(states_, values);
  return solution != Solution::NotFound;
}

bool Impulses::factor(const Evaluator& evaluator, NetworkPoint& point) {
  const Island& island = evaluator.island;
  const CodedEquations equations(evaluator.code(), evaluator.systemAt(point));
  double* const values = point.values.data();
  equations.computeResiduals(values);
  if (!newton_.factor(equations, values, {.step = {{values, island.stateCount}, kNoTime}})) return false;
  // A condition slides in vain if its cell has no bearing on its argument.
  return std::ranges::all_of(island.conditions, [&](const Condition& condition) {
    return !slides(condition, values) || newton_.factors().isPivot(condition.column);
  });
}

// Gives whether that is a jump, and then adds its spike.
bool Impulses::moveStates(const Evaluator& evaluator, NetworkPoint& point, std::span<const double> peaks) {
  const EquationSystem& system = evaluator.systemAt(point);
  const Index states = evaluator.island.stateCount;
  double* const values = point.values.data();
  bool hasJumped = false;
  for (Index i = 0; i < states; ++i) {
    const double size = std::max(std::fabs(values[i]), peaks.empty() ? 0 : peaks[i]);
    // A position that jumps has an endless speed, which is over as soon as it has begun.
    if (std::fabs(solution_[i]) > 1e7 * (size + 1)) continue;
    hasJumped = hasJumped || std::fabs(solution_[i]) > evaluator.program.network.tolerance * size + 1e-10;
    values[i] += solution_[i];
  }
  for (Index i = states; i < system.unknowns.size() && hasJumped; ++i)
    values[system.unknowns[i]] += solution_[i] * (kNoTime / kSpikeLength);
  return hasJumped;
}

Impulses::Result Impulses::resolve(const Evaluator& evaluator, NetworkPoint& point, std::span<const double> peaks) {
  const EquationSystem& system = evaluator.systemAt(point);
  const CodedEquations equations(evaluator.code(), system);
  const Index states = evaluator.island.stateCount;
  const Index count = sizeOf(system.unknowns);
  double* const values = point.values.data();
  if ((point.slides && !solveWithStatesFixed(evaluator, point)) || !factor(evaluator, point)) return Result::NoSolution;

  side_.assign(system.rowCount(), 0);
  solution_.resize(system.columnCount);
  for (Index i = states; i < count; ++i) side_[i] = -values[system.residuals[i]];
  newton_.factors().solve(side_, solution_);
  if (!equations.areConsistent(values, newton_.matrix(), newton_.factors())) return Result::Contradiction;
  if (moveStates(evaluator, point, peaks)) return Result::Jumped;

  // One round is exact for linear equations, unless a tie is between positions and must first be one between speeds.
  constexpr int kMostRounds = 30;
  for (int round = 0; round < kMostRounds; ++round) {
    if (!system.isLinear && !(solveWithStatesFixed(evaluator, point) && factor(evaluator, point)))
      return Result::NoSolution;
    equations.computeResiduals(values);
    evaluator.code().run(system.driftCode, values);
    std::ranges::fill(side_, 0);
    for (Index i = 0; i < states; ++i) side_[i] = kNoTime * values[system.residuals[i]];
    for (Index i = 0; i < system.drifts.size(); ++i) side_[states + i] = -kNoTime * values[system.drifts[i]];
    newton_.factors().solve(side_, solution_);
    if (moveStates(evaluator, point, peaks)) return Result::Jumped;
    bool isStill = true;
    bool isHuge = false;
    for (Index i = states; i < count; ++i) {
      double& value = values[system.unknowns[i]];
      isHuge = isHuge || std::fabs(solution_[i]) > 1e3 * std::fabs(value + solution_[i]) + 1e3;
      value += solution_[i];
      isStill = isStill && std::fabs(solution_[i]) <= 1e-10 * std::fabs(value) + 1e-13;
    }
    if (isStill || (system.isLinear && round >= 1 && !isHuge)) break;
    // Taking a spike away again leaves its rounding behind.
    if (system.isLinear && isHuge) solveWithStatesFixed(evaluator, point);
  }
  return Result::Calm;
}

void Impulses::moveWhatIsFree(const Island& island, double* values) {
  newton_.factors().findNullVector(solution_);
  for (Index i = island.stateCount; i < island.whole.unknowns.size(); ++i)
    values[island.whole.unknowns[i]] += solution_[i];
}

}  // namespace arche
