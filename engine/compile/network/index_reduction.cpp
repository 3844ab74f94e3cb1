// States that depend on each other. Pantelides' algorithm differentiates each constraint until the highest derivatives
// can be solved for; then, as in the method of dummy derivatives, one state becomes dependent for each constraint.
// For a linear constraint that choice holds for good. A nonlinear one, such as a rod's length, has no choice that holds
// everywhere, so the solver makes it anew at each step.
#include <algorithm>

#include "engine/compile/network/elimination.h"
#include "engine/compile/network/equations.h"
#include "engine/compile/network/matching.h"

namespace arche {
namespace {

constexpr Index kHighestOrder = 8;

class IndexReduction {
 public:
  IndexReduction(const Assembly& assembly, Equations& equations)
      : equations_(equations), graph_(equations.graph), blame_(assembly, equations) {}

  void differentiateConstraints() {
    const Index written = sizeOf(equations_.list);
    for (Index equation = 0; equation < written; ++equation) addIncidence(equation);
    Matching matching(incidence_, sizeOf(equations_.unknowns));
    for (Index first = 0; first < written; ++first) {
      Index equation = first;
      while (derivativeOf_[equation] != kNone) equation = derivativeOf_[equation];
      while (matching.unknownOf(equation) == kNone && !matching.augment(equation)) {
        differentiateVisited(matching);
        equation = derivativeOf_[equation];
      }
    }
    for (Index equation = sizeOf(equations_.list); equation-- > 0;) {
      const Index derivative = derivativeOf_[equation];
      if (derivative != kNone)
        equations_.list[equation].timesDifferentiated = equations_.list[derivative].timesDifferentiated + 1;
    }
  }

  void chooseDependentStates() {
    // Each linear constraint becomes a row. A nonlinear one is left for the solver to project onto.
    Elimination elimination;
    std::vector<Index> equationOfRow;
    for (Index index = 0; index < equations_.list.size(); ++index) {
      Equation& equation = equations_.list[index];
      if (equation.timesDifferentiated == 0) continue;
      std::vector<Term> terms = graph_.termsOf(equation.residual);
      std::erase_if(terms, [this](const Term& term) { return (graph_[term.at].dependence & kOnUnknowns) == 0; });
      equation.isProjected = std::ranges::any_of(terms, [this](const Term& term) { return !graph_.isLeaf(term.at); });
      if (equation.isProjected) continue;
      for (Term& term : terms) term.at = graph_[term.at].a;
      elimination.addRow(terms);
      equationOfRow.push_back(index);
    }

    // Eliminate rank by rank. Each pivot is a state that the constraints decide.
    for (int rank = 0; rank <= kGiven; ++rank)
      elimination.eliminate([&](Index unknown) { return rankOf(unknown) == rank; });
    for (const Elimination::Pivot& pivot : elimination.pivots()) equations_.unknowns[pivot.column].isDependent = true;

    // A row with no pivot repeats or contradicts the others.
    for (Index row = 0; row < equationOfRow.size(); ++row) {
      if (elimination.isPivot(row)) continue;
      std::vector<Index> ingredients = elimination.ingredientsOf(row);
      for (Index& ingredient : ingredients) ingredient = equationOfRow[ingredient];
      throw blame_.notIndependent(ingredients);
    }
  }

 private:
  static constexpr int kGiven = 3;

  // The lowest become dependent first, so a state whose first value is written stays a state if any can.
  [[nodiscard]] int rankOf(Index index) const {
    const Unknown& unknown = equations_.unknowns[index];
    if (!unknown.isUnderDer) return 0;
    if (unknown.given) return kGiven;
    return blame_.variableOf(index).kind == VariableKind::Quantity ? 2 : 1;
  }

  // Only the highest derivative of each variable is sought.
  void addIncidence(Index equation) {
    std::vector<Index> unknowns = graph_.unknownsIn(equations_.list[equation].residual);
    std::erase_if(unknowns, [this](Index unknown) { return equations_.unknowns[unknown].derivative != kNone; });
    incidence_.push_back(std::move(unknowns));
    derivativeOf_.push_back(kNone);
  }

  void differentiateVisited(Matching& matching) {
    for (const Index unknown : matching.visitedUnknowns()) {
      equations_.derivativeOf(unknown);
      matching.retire(unknown);
    }
    for (const Index index : matching.visitedEquations()) {
      Equation& constraint = equations_.list[index];
      if (constraint.order >= kHighestOrder) throw blame_.notIndependent(matching.visitedEquations());
      if (constraint.order == 0) constraint.gap = equations_.addInput({kOnGaps});
      Equation derivative = constraint;
      derivative.residual = equations_.differentiate(derivative.residual);
      if (++derivative.order == 1)
        derivative.residual = graph_.add(derivative.residual, equations_.input(derivative.gap, 1));
      derivativeOf_[index] = sizeOf(equations_.list);
      equations_.list.push_back(derivative);
      addIncidence(derivativeOf_[index]);
    }
    for (const Index unknown : matching.visitedUnknowns()) {
      matching.match(derivativeOf_[matching.equationOf(unknown)], equations_.unknowns[unknown].derivative);
    }
  }

  Equations& equations_;
  Graph& graph_;
  Blame blame_;
  // Beside the equations.
  Incidence incidence_;
  std::vector<Index> derivativeOf_;
};

}  // namespace

void reduceIndex(const Assembly& assembly, Equations& equations) {
  IndexReduction reduction(assembly, equations);
  reduction.differentiateConstraints();
  reduction.chooseDependentStates();
}

}  // namespace arche
