// Only the size of the largest eigenvalue is wanted, so a few products with the Jacobian are enough.
#include "engine/vm/network/stiffness.h"

#include <algorithm>
#include <cmath>

#include "engine/base/random.h"

namespace arche {

double Stiffness::fastestRate(const Evaluator& evaluator, double* values, double nearly) {
  if (evaluator.island.stateCount == 0) return 0;
  const CodedEquations whole(evaluator.code(), evaluator.island.whole);
  whole.computeResiduals(values);
  whole.gatherJacobian(values, entries_);
  if (!whole.isLinear) return powerIteration(evaluator, values, nearly);

  // A switching circuit goes back and forth between a few matrices.
  constexpr std::size_t kMostKnown = 8;
  for (const KnownRate& known : knownRates_) {
    if (known.nearly == nearly && known.entries == entries_) return known.rate;
  }
  if (knownRates_.size() == kMostKnown) knownRates_.erase(knownRates_.begin());
  knownRates_.push_back({entries_, nearly, powerIteration(evaluator, values, nearly)});
  return knownRates_.back().rate;
}

// The average growth of a vector that is multiplied by the Jacobian again and again. Averaging also serves for the
// complex pairs of an oscillation, whose vector never settles.
double Stiffness::powerIteration(const Evaluator& evaluator, double* values, double nearly) {
  const EquationSystem& whole = evaluator.island.whole;
  const Index states = evaluator.island.stateCount;
  Newton& newton = evaluator.newton();
  const bool hasLoops = whole.rowCount() > states;
  // With a stage of no length, the matrix gives the loops' response to a change of the states.
  if (hasLoops && (!newton.factor(CodedEquations(evaluator.code(), whole), values, {.step = {{values, states}, 0}}) ||
                   newton.factors().hasDependentRows()))
    return HUGE_VAL;
  direction_.assign(whole.rowCount(), 0);
  solution_.resize(whole.rowCount());
  Slot stream = 1;
  for (Index i = 0; i < states; ++i) direction_[i] = random::uniform(stream) - 0.4;

  // The first few products still show the starting vector, so they are not counted. A rough answer is enough when it
  // is far from `nearly`; otherwise the average starts again, over many more.
  constexpr int kSkipped = 4;
  constexpr int kRough = 12;
  constexpr int kFine = 100;
  double logGrowth = 0;
  int counted = 0;
  for (int iteration = 1; iteration <= kFine; ++iteration) {
    hasLoops ? newton.factors().solve(direction_, solution_) : direction_.swap(solution_);
    double largest = 0;
    for (Index row = 0; row < states; ++row) {
      double sum = 0;
      for (Index i = whole.rowStarts[row]; i < whole.rowStarts[row + 1]; ++i)
        sum += entries_[i] * solution_[whole.columns[i]];
      direction_[row] = sum;
      largest = std::max(largest, std::fabs(sum));
    }
    if (largest == 0 || !std::isfinite(largest)) return largest;
    for (Index row = 0; row < states; ++row) direction_[row] /= largest;
    if (iteration <= kSkipped) continue;
    logGrowth += maths::log(largest);
    ++counted;
    if (iteration != kRough) continue;
    if (std::fabs(logGrowth / counted - maths::log(nearly)) > 2) break;
    logGrowth = counted = 0;
  }
  return maths::exp(logGrowth / counted);
}

}  // namespace arche
