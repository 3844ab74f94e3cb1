// Backward Euler steps that grow without bound. Unlike Newton's method on the rates alone, they find their way through
// switches and diodes, and keep what has nowhere to go, such as the heat in a closed system.
#include "engine/compile/network/steady_state.h"

#include <algorithm>
#include <cmath>

namespace arche {
namespace {

// Whether anything answers to each state.
std::vector<bool> findFelt(const Island& island, Index zeroAt) {
  std::vector<bool> isFelt(island.whole.columnCount);
  const EquationSystem& whole = island.whole;
  for (Index row = 0; row < whole.rowCount(); ++row) {
    for (Index i = whole.rowStarts[row]; i < whole.rowStarts[row + 1]; ++i) {
      const bool isOnlyKeptFree = whole.columns[i] == row && whole.entries[i] == zeroAt;
      if (!isOnlyKeptFree) isFelt[whole.columns[i]] = true;
    }
  }
  return isFelt;
}

}  // namespace

Index bringToRest(const Evaluator& evaluator, NetworkPoint& point, Index zeroAt) {
  const Island& island = evaluator.island;
  const CodedEquations whole(evaluator.code(), island.whole);
  const std::vector<bool> isFelt = findFelt(island, zeroAt);
  Settler settler;
  Index restless = island.stateCount == 0 ? kNone : 0;
  double seconds = 1e-9;
  for (int step = 0; step < 1000 && restless != kNone && seconds < 1e18; ++step) {
    NetworkPoint next = point;
    const BackwardStep backward{{point.values.data(), island.stateCount}, seconds};
    const bool isSolved = evaluator.newton().solve(whole, next.values.data(), {.step = backward}) <= Solution::Several;
    for (Index i = 0; i < island.stateCount; ++i) next.values[i] = isFelt[i] ? next.values[i] : point.values[i];
    evaluator.completeWithoutSolving(next);
    for (const Delay& delay : island.delays) next.values[delay.at[0]] = next.values[delay.argument];
    if (!isSolved || settler.settle(evaluator, next, {}) == Settler::Outcome::Failed) {
      seconds /= 8;
      continue;
    }

    double largest = 0;
    for (Index i = 0; i < island.stateCount; ++i) {
      const double change = std::fabs(next.values[i] - point.values[i]) / (std::fabs(next.values[i]) + 1e-9);
      if (change > largest) restless = i;
      largest = std::max(largest, change);
    }
    // A short step changes little wherever the states are.
    if (largest < 1e-9 && seconds >= 1) restless = kNone;
    const bool hasSwitched = fingerprintOfMode(island.conditions, next.values.data()) !=
                             fingerprintOfMode(island.conditions, point.values.data());
    seconds *= hasSwitched ? 0.7 : 4;
    point = std::move(next);
  }
  return restless;
}

}  // namespace arche
