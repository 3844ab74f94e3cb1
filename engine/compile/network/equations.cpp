// What the stages share: derivatives of unknowns and inputs, and the wording of errors in terms of the model's parts.
#include "engine/compile/network/equations.h"

#include <algorithm>

#include "engine/base/text.h"

namespace arche {

Node Equations::inputFor(InputInfo input) {
  const auto [entry, isNew] = inputAtSlot.try_emplace(input.slot, sizeOf(inputs));
  if (isNew) inputs.push_back(std::move(input));
  return graph.input(entry->second, 0, inputs[entry->second].variesInTime);
}

Node Equations::conditionFor(Node actual, Index part) {
  if (graph.constantOf(actual)) return actual;
  const auto [entry, isNew] = conditionOfNode.try_emplace(actual, sizeOf(conditions));
  if (isNew) conditions.push_back({actual, part});
  return graph.condition(entry->second);
}

Index Equations::derivativeOf(Index unknown) {
  if (unknowns[unknown].derivative == kNone) {
    unknowns[unknown].derivative = sizeOf(unknowns);
    unknowns.push_back({unknowns[unknown].part, unknowns[unknown].variable, unknowns[unknown].order + 1});
  }
  return unknowns[unknown].derivative;
}

Node Equations::differentiate(Node node) {
  std::map<Node, Node> derivatives;
  for (const Node inner : graph.cone({&node, 1}, [](Node /*any*/) { return true; })) {
    const NodeKind kind = graph[inner].kind;
    const Index number = graph[inner].a;
    Node derivative = kind == NodeKind::Clock ? Graph::kOne : Graph::kZero;
    if (kind == NodeKind::Unknown) derivative = graph.unknown(derivativeOf(number));
    // A held input's first derivative is 0 too, except for the moment in which it jumps.
    if (kind == NodeKind::Input && (inputs[number].variesInTime || graph[inner].b == 0)) {
      derivative = graph.input(number, graph[inner].b + 1, inputs[number].variesInTime);
    }
    if (!graph.isLeaf(inner))
      derivative = graph.differentiate(inner, [&](Node operand) { return derivatives[operand]; });
    derivatives[inner] = derivative;
  }
  return derivatives[node];
}

Node Equations::resolved(Node node) {
  return graph.substitute(node, [this](Index unknown) { return unknowns[unknown].value; });
}

const Variable& Blame::variableOf(Index unknown) const {
  const Unknown& which = equations_.unknowns[unknown];
  return assembly_.program.componentOf(which.part).variables[which.variable];
}

std::string Blame::nameOf(Index unknown) const {
  const Unknown& which = equations_.unknowns[unknown];
  std::string name = joinPath(assembly_.program.parts[which.part].path, variableOf(unknown).name);
  for (Index i = 0; i < which.order; ++i) name = concat("der(", name, ')');
  return name;
}

std::vector<std::string> Blame::namesOf(std::span<const Index> unknowns) const {
  std::vector<std::string> names;
  names.reserve(unknowns.size());
  for (const Index unknown : unknowns) names.push_back(nameOf(unknown));
  return names;
}

std::vector<Index> Blame::partsOf(std::span<const Index> equations) const {
  std::set<Index> parts;
  for (const Index index : equations) {
    const Equation& equation = equations_.list[index];
    if (equation.part != kNone) parts.insert(equation.part);
    for (const Index unknown : equations_.graph.unknownsIn(equation.residual))
      parts.insert(equations_.unknowns[unknown].part);
  }
  return {parts.begin(), parts.end()};
}

std::string Blame::listParts(std::span<const Index> parts) const {
  const Program& program = assembly_.program;
  std::vector<std::string> paths;
  paths.reserve(parts.size());
  for (const Index part : parts) paths.push_back(part == 0 ? program.system : program.parts[part].path);
  return listed(paths);
}

SourceError Blame::error(std::span<const Index> parts, std::string message) const {
  Index part = parts.empty() ? 0 : parts[0];
  while (!assembly_.unit.libraryOf(assembly_.partSpans[part]).empty()) part = assembly_.program.parts[part].parent;
  return {assembly_.partSpans[part], std::move(message)};
}

SourceError Blame::notIndependent(std::span<const Index> equations) const {
  const std::vector<Index> parts = partsOf(equations);
  return error(parts,
               concat("the equations of ", listParts(parts),
                      " have no single solution: some repeat or contradict the "
                      "others; look for a param that is 0, a missing ground, or ideal parts joined to each other"));
}

}  // namespace arche
