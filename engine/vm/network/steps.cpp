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

}  // namespace

void runPlainSteps(const Network& network, std::span<const Step> steps, double* values) {
  const Term* const terms = network.terms.data();
  for (const Step& step : steps) {
    double result = 0;
    if (step.formula == Formula::Sum3) [[likely]] {
      result = shortSum<3>(terms + step.a, values);
    } else if (step.formula == Formula::Sum2) {
      result = shortSum<2>(terms + step.a, values);
    } else if (step.formula == Formula::Sum1) {
      result = shortSum<1>(terms + step.a, values);
    } else if (step.formula == Formula::Sum4) {
      result = shortSum<4>(terms + step.a, values);
    } else if (step.formula == Formula::Sum) {
      for (const Term& term : std::span(terms + step.a, step.b)) result += term.factor * values[term.at];
    } else {
      result = applyFormula(step.formula, values[step.a], values[step.b], values[step.c]);
    }
    values[step.result] = result;
  }
}

}  // namespace arche
