// The inner loop of every network. Most steps are short sums, so those are tested for first and have no loop.
#include "engine/vm/network/steps.h"

#include "engine/vm/network/formulas.h"

namespace arche {
namespace {

template <Index kCount>
double shortSum(const Term* terms, const double* values) {
  double sum = terms[0].factor * values[terms[0].at];
  for (Index i = 1; i < kCount; ++i) sum += terms[i].factor * values[terms[i].at];
  return sum;
}

[[gnu::noinline]] double readTable(const Program& program, const Step& step, const double* values) {
  const Table& table = program.tables[step.detail / kTableDetails];
  // The cells of two axes are numbered together, row by row.
  const double written = values[step.c];
  const Index cell = written >= 0 && written < kNone ? static_cast<Index>(written) : 0;
  const Index cellsInRow = sizeOf(table.y) + 1;
  return valueOf(table, {values[step.a], cell / cellsInRow, step.detail / 4 % 4},
                 {values[step.b], cell % cellsInRow, step.detail % 4});
}

}  // namespace

void IslandCode::run(std::span<const Step> steps, double* values) const {
  const Term* const terms = island.terms.data();
  for (const Step& step : steps) {
    double result = 0;
    if (step.formula == Formula::Sum3) [[likely]] {
      result = shortSum<3>(terms + step.a, values);
    } else if (step.formula == Formula::Sum2) {
      result = shortSum<2>(terms + step.a, values);
    } else if (step.formula == Formula::Sum1) {
      result = shortSum<1>(terms + step.a, values);
    } else if (step.formula == Formula::Multiply) {
      result = values[step.a] * values[step.b];
    } else if (step.formula == Formula::Sum4) {
      result = shortSum<4>(terms + step.a, values);
    } else if (step.formula == Formula::Sum) {
      for (const Term& term : std::span(terms + step.a, step.b)) result += term.factor * values[term.at];
    } else if (step.formula >= Formula::Table) [[unlikely]] {
      if (step.formula == Formula::Solve) continue;
      result = readTable(program, step, values);
    } else {
      result = applyFormula(step.formula, values[step.a], values[step.b], values[step.c]);
    }
    values[step.result] = result;
  }
}

}  // namespace arche
