// Adds up the islands' counts. Reading a run adds to none of them, so they are as repeatable as the run itself.
#include "engine/run/network/statistics.h"

#include <algorithm>

#include "engine/base/text.h"

namespace arche {
namespace {

std::string nameOfUnknown(const Program& program, const Island& island, Index unknown) {
  if (unknown < island.stateCount) return island.checked[unknown].name;
  if (unknown >= island.whole.unknowns.size()) return "a condition that chatters";
  const auto value = std::ranges::find(island.checked, island.whole.unknowns[unknown], &CheckedValue::at);
  return value == island.checked.end() ? concat("a loop of ", program.system) : value->name;
}

}  // namespace

std::optional<SolverStatistics> statisticsOf(const Program& program, const Solver& solver) {
  const std::vector<Island>& islands = program.network.islands;
  if (std::ranges::none_of(islands, &Island::moves)) return std::nullopt;
  SolverStatistics all;
  std::int64_t mostLimited = 0;
  std::int64_t mostCrossings = 0;
  for (Index i = 0; i < islands.size(); ++i) {
    const IslandRun& run = solver.islands()[i];
    const StepCounts& counts = run.stepper().counts();
    all.steps += counts.explicitSteps + counts.implicitSteps;
    all.implicitSteps += counts.implicitSteps;
    all.rejections += counts.rejections;
    all.factorings += run.stepper().factorings();
    all.crossings += run.crossings();
    all.changes += run.changes();

    const std::span<const std::int64_t> limited = run.stepper().stepsLimited();
    if (const auto most = std::ranges::max_element(limited); most != limited.end() && *most > mostLimited) {
      mostLimited = *most;
      all.limitingValue = nameOfUnknown(program, islands[i], static_cast<Index>(most - limited.begin()));
    }
    for (Index number = 0; number < islands[i].conditions.size(); ++number) {
      if (run.switching().crossingsOf(number) <= mostCrossings) continue;
      mostCrossings = run.switching().crossingsOf(number);
      const Condition& condition = islands[i].conditions[number];
      all.busiestCondition = concat(condition.part == 0 ? program.system : program.parts[condition.part].path, " (",
                                    program.placeText(condition.place), ')');
    }
  }
  return all;
}

std::string SolverStatistics::text() const {
  std::string line = counted(steps, "step");
  if (implicitSteps > 0) append(line, " (", implicitSteps, " implicit)");
  append(line, ", ", rejections, " rejected, ", counted(crossings + changes, "event"));
  // A short run needs no explaining.
  constexpr std::int64_t kMany = 1000;
  if (steps < kMany) return line;
  if (!limitingValue.empty()) append(line, "; ", limitingValue, " limited the steps most");
  if (100 * crossings > steps && !busiestCondition.empty()) append(line, "; ", busiestCondition, " switched most");
  return line;
}

void SolverStatistics::write(JsonWriter& json) const {
  json.beginObject();
  json.key("steps").value(steps);
  json.key("implicitSteps").value(implicitSteps);
  json.key("rejections").value(rejections);
  json.key("factorings").value(factorings);
  json.key("events").value(crossings + changes);
  json.key("crossings").value(crossings);
  if (!limitingValue.empty()) json.key("limitedBy").value(limitingValue);
  if (!busiestCondition.empty()) json.key("switchedMost").value(busiestCondition);
  json.endObject();
}

}  // namespace arche
