// Knowing which part can change each read lets a condition be tested after every instant, and seldom be worked out.
#include "engine/program/plan_expression.h"

#include <algorithm>

#include "engine/program/names.h"

namespace arche {
namespace {

bool isOfNetwork(const Observed& observed) {
  return observed.probe.kind == Probe::Kind::Continuous || observed.probe.kind == Probe::Kind::Output;
}

Index changerOf(const Observed& observed) {
  const Probe& probe = observed.probe;
  if (isOfNetwork(observed)) return kNone;
  if (probe.kind != Probe::Kind::Measure) return observed.part;
  const bool isOfPart = probe.measure.kind == Measure::Kind::Up || probe.measure.kind == Measure::Kind::Statistic;
  return isOfPart ? probe.measure.row : kNone;
}

}  // namespace

bool PlanExpression::readsNetwork() const { return std::ranges::any_of(reads, isOfNetwork); }

void PlanExpression::resolve(const Names& names) {
  dependencies.clear();
  for (Index read = 0; read < reads.size(); ++read) {
    Observed& observed = reads[read];
    if (observed.kind != Observed::Kind::Count) observed.probe = names.probe(observed.name);
    const Index part = changerOf(observed);
    if (observed.probe.kind != Probe::Kind::Param) dependencies.push_back({part, read});
  }
  std::ranges::stable_sort(dependencies, {}, &Dependency::part);
  const bool hasOne = !readsClock && !dependencies.empty() && dependencies.front().part == dependencies.back().part;
  changer = hasOne ? dependencies.front().part : kNone;
}

}  // namespace arche
