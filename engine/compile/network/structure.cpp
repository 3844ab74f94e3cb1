// Refuses networks that cannot have one solution, in the words of the domain, and brings hidden constraints to light.
#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/compile/network/elimination.h"
#include "engine/compile/network/equations.h"
#include "engine/compile/network/matching.h"

namespace arche {
namespace {

// What holds a potential at a known level.
std::string_view referenceFor(std::string_view flow) {
  if (flow.ends_with(".i")) return "a Ground";
  if (flow.ends_with(".f") || flow.ends_with(".tau")) return "a Fixed, or to a part with inertia";
  if (flow.ends_with(".Q")) return "a FixedTemperature or a HeatCapacitor";
  if (flow.ends_with(".q")) return "a PressureSource or a Volume";
  return "a part that sets its potential";
}

class StructureCheck {
 public:
  StructureCheck(const Assembly& assembly, Equations& equations)
      : assembly_(assembly), equations_(equations), graph_(equations.graph), blame_(assembly, equations) {
    for (Index i = 0; i < equations.unknowns.size(); ++i) {
      if (equations.unknowns[i].order > 0) continue;
      ++variableCount_;
      variableOf_.resize(equations.unknowns.size());
      for (Index unknown = i; unknown != kNone; unknown = equations.unknowns[unknown].derivative)
        variableOf_[unknown] = i;
    }
  }

  void check() {
    if (variableCount_ == equations_.list.size()) {
      findRepeatedDerivatives();
      findDependentRows();
    }
    requireMatching();
  }

 private:
  [[nodiscard]] bool isSought(Node node) const {
    return graph_[node].kind == NodeKind::Unknown && equations_.unknowns[graph_[node].a].derivative == kNone;
  }

  // Joins and conservation laws have only 1 and -1 for coefficients, so combining them is exact.
  bool isTopological(const std::vector<Term>& terms) {
    return std::ranges::all_of(terms, [this](const Term& term) {
      if (graph_.isLeaf(term.at)) return !isSought(term.at) || std::fabs(term.factor) == 1;
      return std::ranges::none_of(graph_.unknownsIn(term.at),
                                  [this](Index inner) { return isSought(graph_.unknown(inner)); });
    });
  }

  // Several equations may have their derivatives in the same proportions, as those of the two ends of a floating
  // capacitor do, or of perfectly coupled coils. Their combination with no derivative takes the place of one of them.
  void findRepeatedDerivatives() {
    const auto isDerivative = [this](Node node) {
      return isSought(node) && equations_.unknowns[graph_[node].a].order > 0;
    };
    Elimination elimination;
    std::vector<Index> equationOfRow;
    for (Index i = 0; i < equations_.list.size(); ++i) {
      const std::vector<Term>& terms = graph_[equations_.list[i].residual].terms;
      if (std::ranges::count_if(terms, isDerivative, &Term::at) < 2) continue;
      elimination.addRow(terms);
      equationOfRow.push_back(i);
    }
    elimination.eliminate(isDerivative);
    std::vector<std::pair<Index, Node>> combinations;
    for (Index row = 0; row < equationOfRow.size(); ++row) {
      if (elimination.isPivot(row)) continue;
      // With more equations than derivatives, index reduction sees that for itself.
      const std::vector<Index> ingredients = elimination.ingredientsOf(row);
      std::set<Node> derivatives;
      for (const Index ingredient : ingredients) {
        for (const Term& term : graph_[equations_.list[equationOfRow[ingredient]].residual].terms) {
          if (isDerivative(term.at)) derivatives.insert(term.at);
        }
      }
      if (derivatives.size() >= ingredients.size())
        combinations.emplace_back(equationOfRow[row], graph_.sum(elimination.termsOf(row)));
    }
    for (const auto& [equation, rest] : combinations) equations_.list[equation].residual = rest;
  }

  // A combination with no sought value left in it ties states together, as round a loop of capacitors. It takes the
  // place of one of its equations, so that index reduction can see it. With no state in it either, the network is at
  // fault.
  void findDependentRows() {
    Elimination elimination;
    std::vector<Index> equationOfRow;
    for (Index i = 0; i < equations_.list.size(); ++i) {
      const std::vector<Term> terms = graph_.termsOf(equations_.list[i].residual);
      if (!isTopological(terms)) continue;
      elimination.addRow(terms);
      equationOfRow.push_back(i);
    }

    // Eliminate the sought values. A row that is left with no pivot is such a combination.
    elimination.eliminate([this](Node node) { return isSought(node); });
    std::vector<std::pair<Index, Node>> constraints;
    for (Index row = 0; row < equationOfRow.size(); ++row) {
      if (elimination.isPivot(row)) continue;
      const Node rest = graph_.sum(elimination.termsOf(row));
      constraints.emplace_back(equationOfRow[row], rest);
      if ((graph_[rest].dependence & kOnUnknowns) != 0) continue;
      std::vector<Index> ingredients = elimination.ingredientsOf(row);
      for (Index& ingredient : ingredients) ingredient = equationOfRow[ingredient];
      refuseUnbalancedPart(blame_.partsOf(ingredients));
      throw explain(ingredients, rest == Graph::kZero);
    }
    for (const auto& [equation, rest] : constraints) equations_.list[equation].residual = rest;
  }

  SourceError explain(const std::vector<Index>& ingredients, bool isRepetition) {
    // The kinds of variable in the equations tell which mistake it is.
    std::string flow;
    bool hasPotential = false;
    for (const Index equation : ingredients) {
      for (const Index unknown : graph_.unknownsIn(equations_.list[equation].residual)) {
        const Variable& variable = blame_.variableOf(unknown);
        if (variable.kind == VariableKind::Flow) flow = variable.name;
        hasPotential = hasPotential || variable.kind == VariableKind::Potential;
      }
    }
    const std::vector<Index> parts = blame_.partsOf(ingredients);
    const std::string names = blame_.listParts(parts);
    if (hasPotential) {
      return blame_.error(parts, concat("one potential is set twice, by ", names,
                                        ", as by two ideal sources in parallel or one "
                                        "that is shorted; remove one, or put some resistance between them"));
    }
    if (flow.empty()) return blame_.notIndependent(ingredients);
    if (isRepetition) {
      return blame_.error(parts,
                          concat("the network of ", names,
                                 " has no ground, so its potentials could be at any level; join one of its ports to ",
                                 referenceFor(flow)));
    }
    return blame_.error(parts, concat("the flow through ", names,
                                      " is set twice or has nowhere to go, as with two ideal sources in series "
                                      "or one left open; remove one, or give the flow a way to ground, through ",
                                      referenceFor(flow)));
  }

  // A part needs an equation for each quantity and `out` signal, and one for each flow of its ports.
  void refuseUnbalancedPart(const std::vector<Index>& suspects) const {
    std::vector<Index> neededBy(assembly_.program.parts.size());
    std::vector<Index> writtenBy(neededBy.size());
    for (Index unknown = 0; unknown < variableCount_; ++unknown) {
      const VariableKind kind = blame_.variableOf(unknown).kind;
      if (kind == VariableKind::Quantity || kind == VariableKind::OutSignal || kind == VariableKind::Flow)
        ++neededBy[equations_.unknowns[unknown].part];
    }
    for (const Equation& equation : equations_.list) {
      if (equation.part != kNone) ++writtenBy[equation.part];
    }
    for (const Index part : suspects) {
      const ComponentDecl& decl = *assembly_.infoOf(part).decl;
      if (!decl.parts.empty()) continue;
      const Index needed = neededBy[part];
      const Index written = writtenBy[part];
      if (written == needed) continue;
      const std::vector<Index> parts{part};
      throw blame_.error(parts, concat(blame_.listParts(parts), " has too ", written < needed ? "few" : "many",
                                       " equations: ", decl.name.text, " has ", written, " and needs ", needed,
                                       ", one for each quantity, `out` signal and physical port", undeterminedIn(part),
                                       written < needed ? "; add " : "; remove ",
                                       counted(std::max(written, needed) - std::min(written, needed), "equation")));
    }
  }

  [[nodiscard]] std::string undeterminedIn(Index part) const {
    std::vector<Index> own = undetermined_;
    std::erase_if(own, [&](Index unknown) { return equations_.unknowns[unknown].part != part; });
    return own.empty() ? "" : concat(", so nothing determines ", listed(blame_.namesOf(own)));
  }

  // A variable and its derivatives count as one here; if this succeeds, index reduction ends.
  void requireMatching() {
    // Try to give each equation a variable of its own.
    Incidence incidence;
    for (const Equation& equation : equations_.list) {
      std::vector<Index>& variables = incidence.emplace_back(graph_.unknownsIn(equation.residual));
      for (Index& unknown : variables) unknown = variableOf_[unknown];
      std::ranges::sort(variables);
      variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
    }
    Matching matching(incidence, variableCount_);
    for (Index variable = 0; variable < variableCount_; ++variable) {
      if (matching.equationOf(variable) == kNone) undetermined_.push_back(variable);
    }
    Index surplus = 0;
    while (surplus < incidence.size() && matching.unknownOf(surplus) != kNone) ++surplus;
    if (undetermined_.empty() && surplus == incidence.size()) return;

    // That failed. A part that is unbalanced by itself is the most useful thing to blame.
    std::vector<Index> everyPart(assembly_.program.parts.size());
    for (Index part = 0; part < everyPart.size(); ++part) everyPart[part] = part;
    refuseUnbalancedPart(everyPart);

    // Otherwise name the equations that compete, and the variables that none gives.
    std::vector<Index> parts;
    std::string problem;
    if (surplus < incidence.size()) {
      matching.augment(surplus);
      parts = blame_.partsOf(matching.visitedEquations());
      const std::string targets = matching.visitedUnknowns().empty()
                                      ? "what is known already"
                                      : listed(blame_.namesOf(matching.visitedUnknowns()));
      problem = concat("there are too many equations in ", blame_.listParts(parts), " for ", targets,
                       undetermined_.empty() ? "" : ", and ");
    }
    if (!undetermined_.empty()) {
      parts.push_back(equations_.unknowns[undetermined_[0]].part);
      append(problem, "there are too few equations: nothing determines ", listed(blame_.namesOf(undetermined_)));
    }
    throw blame_.error(
        parts, concat(problem,
                      "; each quantity, `out` signal and physical port needs one equation that can be solved for it"));
  }

  const Assembly& assembly_;
  Equations& equations_;
  Graph& graph_;
  Blame blame_;
  Index variableCount_ = 0;  // the unknowns of order 0 come first
  std::vector<Index> variableOf_;
  std::vector<Index> undetermined_;
};

}  // namespace

void checkStructure(const Assembly& assembly, Equations& equations) { StructureCheck(assembly, equations).check(); }

}  // namespace arche
