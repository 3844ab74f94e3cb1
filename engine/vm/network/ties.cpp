// The rates are linear in the gaps, so one evaluation with the gaps set gives the whole effect of an impulse.
#include "engine/vm/network/ties.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace arche {

Ties::Ties(const Evaluator& evaluator, const NetworkPoint& point)
    : evaluator_(evaluator), island_(evaluator.island), values_(point.values) {
  evaluator.computeOutputs(values_);
  remember();
}

void Ties::evaluate(const NetworkPoint& point) {
  values_ = point.values;
  evaluator_.computeHeld(values_.data());
  evaluator_.computeAll(values_.data());
  evaluator_.computeOutputs(values_);
}

void Ties::remember() {
  dependents_.clear();
  conserved_.clear();
  for (const Dependent& dependent : island_.dependents) dependents_.push_back(values_[dependent.at]);
  for (const Tie& tie : island_.ties) conserved_.push_back(tie.rate == kNone ? 0 : values_[tie.value]);
}

bool Ties::findLinearGaps() {
  gaps_.assign(island_.ties.size(), 0);
  for (Index i = 0; i < gaps_.size(); ++i) {
    for (const Term& term : island_.ties[i].dependents)
      gaps_[i] += term.factor * (dependents_[term.at] - values_[island_.dependents[term.at].at]);
  }
  return std::ranges::any_of(gaps_, [](double gap) { return gap != 0; });
}

bool Ties::findNonlinearGaps() {
  bool isAny = false;
  for (Index i = 0; i < gaps_.size(); ++i) {
    const Tie& tie = island_.ties[i];
    gaps_[i] = tie.value == kNone ? 0 : values_[tie.value] - conserved_[i];
    isAny = isAny || std::fabs(gaps_[i]) > (tie.rate == kNone ? 1e-12 : 1e-13 * std::fabs(conserved_[i]));
  }
  return isAny;
}

// A jump of a position is an impulse in its speed, and the derivative of one in its acceleration. So the passes go from
// the highest derivative down, and each integrates the one before.
void Ties::respond(NetworkPoint& point, const std::vector<bool>& groups) {
  std::size_t passes = 0;
  for (Index i = 0; i < gaps_.size(); ++i) passes = std::max(passes, gaps_[i] == 0 ? 0 : island_.ties[i].gaps.size());
  const std::vector<Index>& rates = island_.whole.residuals;
  std::vector<double> moves(island_.stateCount);
  std::vector<double> pushed;
  while (passes-- > 0) {
    pushed = values_;
    for (Index i = 0; i < moves.size(); ++i) pushed[i] += moves[i];
    for (Index i = 0; i < gaps_.size(); ++i) {
      if (passes < island_.ties[i].gaps.size()) pushed[island_.ties[i].gaps[passes]] += gaps_[i];
    }
    evaluator_.computeHeld(pushed.data());
    evaluator_.computeAll(pushed.data());
    for (Index i = 0; i < moves.size(); ++i) moves[i] = pushed[rates[i]] - values_[rates[i]];
  }
  for (Index i = 0; i < moves.size(); ++i) {
    if (std::isfinite(moves[i]) && (groups.empty() || groups[island_.stateGroups[i]])) point.values[i] += moves[i];
  }
  if (pushed.empty()) return;
  evaluator_.computeOutputs(pushed);
  for (Index i = 0; i < gaps_.size(); ++i) {
    if (const Index rate = island_.ties[i].rate; rate != kNone) conserved_[i] += pushed[rate] - values_[rate];
  }
}

bool Ties::follow(NetworkPoint& point) {
  evaluate(point);
  bool hasMoved = findLinearGaps();
  if (hasMoved) {
    respond(point);
    evaluate(point);
  }
  // For the rest one impulse is only right to first order, so this is Newton's method.
  constexpr int kMostIterations = 20;
  for (int iteration = 0; iteration < kMostIterations && findNonlinearGaps(); ++iteration) {
    hasMoved = true;
    respond(point);
    evaluate(point);
  }
  if (hasMoved) remember();
  return hasMoved;
}

// Puts `causes` in place of the wanted values, lets the ties share them out, and gives how far each then is from its
// aim.
std::vector<double> Ties::missesOf(NetworkPoint& point, std::span<const Placement> wanted,
                                   std::span<const double> causes) {
  const std::vector<double> before = dependents_;
  std::vector<Index> placed(values_.size(), kNone);
  for (Index i = 0; i < wanted.size(); ++i) {
    if (wanted[i].at < island_.stateCount) point.values[wanted[i].at] = causes[i];
    if (wanted[i].at >= island_.stateCount) placed[wanted[i].at] = i;
  }
  evaluate(point);
  std::vector<bool> groups(island_.stateCount + dependents_.size());
  for (Index i = 0; i < dependents_.size(); ++i) {
    const auto [at, group] = island_.dependents[i];
    if (placed[at] != kNone) dependents_[i] = causes[placed[at]];
    groups[group] = groups[group] || dependents_[i] != values_[at];
  }
  if (findLinearGaps()) {
    respond(point, groups);
    evaluate(point);
  }
  dependents_ = before;
  std::vector<double> misses;
  misses.reserve(wanted.size());
  for (const auto& [at, value] : wanted)
    misses.push_back(std::fabs(values_[at] - value) <= 1e-14 * std::fabs(value) ? 0 : values_[at] - value);
  return misses;
}

void Ties::place(NetworkPoint& point, std::span<const Placement> placements) {
  std::vector<double> causes;
  causes.reserve(placements.size());
  for (const Placement& placement : placements) causes.push_back(placement.value);
  const NetworkPoint origin = point;
  const std::vector<double> misses = missesOf(point, placements, causes);

  // A value that has been shared out is no longer the one that was asked for. All is linear, so one try for each shows
  // what it must be beforehand. That costs the square of their number, and is left out for very many.
  constexpr Index kMostAdjusted = 100;
  std::vector<Index> missed;
  for (Index i = 0; i < misses.size(); ++i) {
    if (misses[i] != 0) missed.push_back(i);
  }
  if (!missed.empty() && placements.size() <= kMostAdjusted) {
    missed.resize(placements.size());
    std::iota(missed.begin(), missed.end(), 0);
  }
  if (const Index count = sizeOf(missed); count > 0 && count <= kMostAdjusted) {
    std::vector<double> matrix(count * count);
    std::vector<Index> columns(count * count);
    std::vector<Index> rowStarts(count + 1, count * count);
    std::vector<Index> order(count);
    std::vector<double> side(count);
    for (Index column = 0; column < count; ++column) {
      std::vector<double> tried = causes;
      const double nudge = std::fabs(causes[missed[column]]) + std::fabs(misses[missed[column]]) + 1e-3;
      tried[missed[column]] += nudge;
      point = origin;
      const std::vector<double> others = missesOf(point, placements, tried);
      for (Index row = 0; row < count; ++row) {
        const double slope = (others[missed[row]] - misses[missed[row]]) / nudge;
        matrix[row * count + column] = std::fabs(slope) < 1e-12 ? 0 : slope;
        columns[row * count + column] = column;
      }
      // Two values that are rigidly tied give rows that differ only by rounding, and this keeps them apart.
      matrix[column * count + column] += 1e-13;
      rowStarts[column] = column * count;
      order[column] = column;
      side[column] = misses[missed[column]];
    }
    SparseLu<double> factors;
    std::vector<double> change(count);
    if (factors.factor({count, rowStarts, columns, order}, matrix)) factors.solve(side, change);
    for (Index i = 0; i < count; ++i) causes[missed[i]] -= change[i];
    // Values that cannot all hold give no adjustment that is worth having.
    NetworkPoint adjusted = origin;
    const std::vector<double> left = missesOf(adjusted, placements, causes);
    const auto largest = [](const std::vector<double>& all) {
      return std::fabs(std::ranges::max(all, {}, [](double x) { return std::fabs(x); }));
    };
    point = largest(left) <= 1e-6 * largest(misses) ? adjusted : origin;
  }

  for (const auto& [at, value] : placements) {
    if (at < island_.stateCount) point.values[at] = value;
  }
  evaluate(point);
  remember();
}

}  // namespace arche
