// The interpreter of a network's steps, which gives them their meaning.
#include "engine/vm/network/steps.h"

#include "engine/vm/network/compiled_steps.h"
#include "engine/vm/network/formulas.h"

namespace arche {

[[gnu::noinline]] double readTable(const Program& program, const Step& step, const double* values) {
  const Table& table = program.tables[step.detail / kTableDetails];
  // The cells of two axes are numbered together, row by row.
  const double written = values[step.c];
  const Index cell = written >= 0 && written < kNone ? static_cast<Index>(written) : 0;
  const Index cellsInRow = sizeOf(table.y) + 1;
  return valueOf(table, {values[step.a], cell / cellsInRow, step.detail / 4 % 4},
                 {values[step.b], cell % cellsInRow, step.detail % 4});
}

[[gnu::noinline]] void IslandCode::interpret(std::span<const Step> steps, double* values) const {
  for (const Step& step : steps) {
    if (step.isSum()) {
      // A short sum begins with its first term, and so may be -0.
      double sum = step.formula == Formula::Sum ? 0.0 : -0.0;
      for (const Term& term : std::span(island.terms.data() + step.a, step.b)) sum += term.factor * values[term.at];
      values[step.result] = sum;
    } else if (step.formula == Formula::Table) {
      values[step.result] = readTable(program, step, values);
    } else if (step.formula != Formula::Solve) {
      values[step.result] = applyFormula(step.formula, values[step.a], values[step.b], values[step.c]);
    }
  }
}

void IslandCode::run(std::span<const Step> steps, double* values) const {
  if (steps.empty()) return;
  if (compiled == nullptr || steps.size() < kFewestCompiledSteps || !compiled->run(island, steps, values))
    interpret(steps, values);
}

}  // namespace arche
