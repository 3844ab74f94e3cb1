// Removes the equations `a = b`, `a = -b` and `a = constant`, which joins and ports make most of a network of.
// Two states are never merged here: index reduction deals with those, and with their first values.
#include <cmath>

#include "engine/compile/network/equations.h"

namespace arche {
namespace {

class AliasRemover {
 public:
  AliasRemover(const Assembly& assembly, Equations& equations)
      : equations_(equations), graph_(equations.graph), blame_(assembly, equations) {}

  void removeAll() {
    // One alias can make another, as when a port turns out to be at ground. Later ones are solved like any equation.
    constexpr int kPasses = 4;
    for (int pass = 0; pass < kPasses; ++pass) {
      std::vector<Equation> kept;
      for (Equation& equation : equations_.list) {
        equation.residual = withoutAliases(equation.residual);
        if (!takeAlias(equation.residual)) kept.push_back(equation);
      }
      const bool isDone = kept.size() == equations_.list.size();
      equations_.list = std::move(kept);
      if (isDone) break;
    }
    for (Equation& equation : equations_.list) equation.residual = withoutAliases(equation.residual);
    for (Index unknown = 0; unknown < equations_.unknowns.size(); ++unknown) finalValue(unknown);
  }

 private:
  Node withoutAliases(Node node) {
    return graph_.substitute(node, [this](Index unknown) { return finalValue(unknown); });
  }

  // Follows a chain of aliases, and shortens it for next time.
  Node finalValue(Index first) {
    std::vector<Index> chain;
    for (Index unknown = first; unknown != kNone && equations_.unknowns[unknown].isAlias;) {
      chain.push_back(unknown);
      const Node value = equations_.unknowns[unknown].value;
      unknown = graph_.constantOf(value) ? kNone : graph_[graph_.termsOf(value)[0].at].a;
    }
    for (std::size_t i = chain.size(); i-- > 1;) {
      Node& value = equations_.unknowns[chain[i - 1]].value;
      value = graph_.scaled(equations_.unknowns[chain[i]].value, graph_.termsOf(value)[0].factor);
    }
    return equations_.unknowns[first].value;
  }

  // The higher it is, the better a name the unknown makes; -1 when it can be no part of an alias.
  [[nodiscard]] int rankOf(Node node) const {
    if (graph_[node].kind != NodeKind::Unknown) return -1;
    const Unknown& unknown = equations_.unknowns[graph_[node].a];
    if (unknown.order > 0) return -1;
    if (unknown.isUnderDer) return kState;
    if (unknown.given) return 2;
    return blame_.variableOf(graph_[node].a).kind == VariableKind::Quantity ? 1 : 0;
  }

  bool takeAlias(Node residual) {
    std::vector<Term> terms = graph_.termsOf(residual);
    if (terms.size() == 1) terms.insert(terms.begin(), {Graph::kOne, 0});
    if (terms.size() != 2) return false;
    const bool isConstant = terms[0].at == Graph::kOne;
    if (!isConstant && rankOf(terms[0].at) < rankOf(terms[1].at)) std::swap(terms[0], terms[1]);
    const Term& kept = terms[0];
    const Term& removed = terms[1];
    if (rankOf(removed.at) < 0 || rankOf(removed.at) == kState) return false;
    if (!isConstant && std::fabs(kept.factor) != std::fabs(removed.factor)) return false;
    Unknown& alias = equations_.unknowns[graph_[removed.at].a];
    alias.isAlias = true;
    alias.value = graph_.scaled(kept.at, -kept.factor / removed.factor);
    return true;
  }

  static constexpr int kState = 3;

  Equations& equations_;
  Graph& graph_;
  Blame blame_;
};

}  // namespace

void removeAliases(const Assembly& assembly, Equations& equations) { AliasRemover(assembly, equations).removeAll(); }

}  // namespace arche
