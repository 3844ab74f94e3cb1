// Sorts the equations into blocks and solves each. Whatever appears only with constant coefficients is eliminated here,
// once; what appears inside a product or a function is left to Newton's method, which in a circuit means the junctions.
#include <algorithm>
#include <ranges>

#include "engine/compile/network/elimination.h"
#include "engine/compile/network/equations.h"
#include "engine/compile/network/matching.h"

namespace arche {
namespace {

class BlockSolver {
 public:
  BlockSolver(Equations& equations, const Blame& blame, EquationBlock& block)
      : equations_(equations),
        graph_(equations.graph),
        blame_(blame),
        block_(block),
        linear_(block.unknowns.begin(), block.unknowns.end()) {}

  void solve() {
    Loop loop{.unknowns = takeNonlinearUnknowns()};
    for (const Index unknown : loop.unknowns) equations_.unknowns[unknown].loop = sizeOf(equations_.loops);
    for (const Index equation : block_.equations) addRow(equation);
    elimination_.eliminate([](Index /*any*/) { return true; });
    if (elimination_.pivots().size() != linear_.size()) throw singular();

    eliminateForwards();
    substituteBackwards();
    if (loop.unknowns.empty()) return;
    for (Index row = 0; row < block_.equations.size(); ++row) {
      if (!elimination_.isPivot(row)) loop.residuals.push_back(graph_.sum(rests_[row]));
    }
    loop.parts = blame_.partsOf(block_.equations);
    block_.loop = sizeOf(equations_.loops);
    equations_.loops.push_back(std::move(loop));
  }

 private:
  std::vector<Index> takeNonlinearUnknowns() {
    std::vector<Index> nonlinear;
    for (const Index equation : block_.equations) {
      for (const Term& term : graph_.termsOf(equations_.list[equation].residual)) {
        if (graph_.isLeaf(term.at)) continue;
        for (const Index unknown : graph_.unknownsIn(term.at)) {
          if (linear_.erase(unknown) > 0) nonlinear.push_back(unknown);
        }
      }
    }
    return nonlinear;
  }

  void addRow(Index equation) {
    std::vector<Term> sought;
    std::vector<Term>& rest = rests_.emplace_back();
    for (const Term& term : graph_.termsOf(equations_.list[equation].residual)) {
      if (graph_[term.at].kind == NodeKind::Unknown && linear_.contains(graph_[term.at].a)) {
        sought.push_back({graph_[term.at].a, term.factor});
      } else {
        rest.push_back({equations_.resolved(term.at), term.factor});
      }
    }
    elimination_.addRow(sought);
  }

  [[nodiscard]] SourceError singular() const {
    Index row = 0;
    while (elimination_.isPivot(row)) ++row;
    std::vector<Index> ingredients = elimination_.ingredientsOf(row);
    for (Index& ingredient : ingredients) ingredient = block_.equations[ingredient];
    return blame_.notIndependent(ingredients);
  }

  // A row no longer changes once it is a pivot's.
  void eliminateForwards() {
    for (const Elimination::Subtraction& step : elimination_.subtractions()) {
      std::vector<Term>& source = rests_[step.source];
      if (source.size() != 1 || source[0].factor != 1) source = {{graph_.sum(source), 1}};
      source[0].at = graph_.compact(source[0].at);
      rests_[step.target].push_back({source[0].at, -step.factor});
    }
  }

  void substituteBackwards() {
    const std::vector<Elimination::Pivot>& pivots = elimination_.pivots();
    for (const auto& pivot : std::views::reverse(pivots)) {
      std::vector<Term> others = rests_[pivot.row];
      double coefficient = 0;
      for (const Term& term : elimination_.termsOf(pivot.row)) {
        if (term.at == pivot.column) coefficient = term.factor;
        if (term.at != pivot.column) others.push_back({equations_.unknowns[term.at].value, term.factor});
      }
      const Node total = graph_.sum(others);
      equations_.unknowns[pivot.column].value = graph_.compact(graph_.divide(total, graph_.constant(-coefficient)));
    }
  }

  Equations& equations_;
  Graph& graph_;
  const Blame& blame_;
  EquationBlock& block_;
  std::set<Index> linear_;
  Elimination elimination_;
  std::vector<std::vector<Term>> rests_;  // of each row: the terms that are not eliminated
};

}  // namespace

void sortAndSolve(const Assembly& assembly, Equations& equations) {
  const Blame blame(assembly, equations);

  // The integrator gives the states, so each equation is solved for one of its other unknowns.
  Incidence incidence;
  std::vector<Index> equationOfRow;
  for (Index index = 0; index < equations.list.size(); ++index) {
    if (equations.list[index].isProjected) continue;
    std::vector<Index>& sought = incidence.emplace_back(equations.graph.unknownsIn(equations.list[index].residual));
    std::erase_if(sought, [&](Index unknown) { return equations.unknowns[unknown].isState(); });
    equationOfRow.push_back(index);
  }
  const auto equationsOf = [&](std::vector<Index> rows) {
    for (Index& row : rows) row = equationOfRow[row];
    return rows;
  };

  // Give each equation an unknown of its own, then solve together those that need each other.
  Matching matching(incidence, sizeOf(equations.unknowns));
  for (Index row = 0; row < incidence.size(); ++row) {
    if (matching.unknownOf(row) == kNone && !matching.augment(row))
      throw blame.notIndependent(equationsOf(matching.visitedEquations()));
  }
  for (const std::vector<Index>& rows : matching.blocks()) {
    EquationBlock& block = equations.blocks.emplace_back(EquationBlock{equationsOf(rows)});
    for (const Index row : rows) block.unknowns.push_back(matching.unknownOf(row));
    BlockSolver(equations, blame, block).solve();
  }

  // An alias may stand for an unknown that has just been solved.
  for (Unknown& unknown : equations.unknowns) {
    if (unknown.isAlias) unknown.value = equations.resolved(unknown.value);
  }
}

}  // namespace arche
