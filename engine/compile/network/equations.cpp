// What the stages share: derivatives of unknowns and inputs, and the wording of errors in terms of the model's parts.
#include "engine/compile/network/equations.h"

#include <algorithm>

#include "engine/base/text.h"

namespace arche {

Index Equations::addInput(InputInfo input) {
  if ((input.dependence & kOnData) != 0) {
    const auto [entry, isNew] = inputAtSlot.try_emplace(input.slot, sizeOf(inputs));
    if (!isNew) return entry->second;
  }
  inputs.push_back(std::move(input));
  return sizeOf(inputs) - 1;
}

Node Equations::input(Index number, Index order) {
  inputs[number].highestOrder = std::max(inputs[number].highestOrder, order);
  return graph.input(number, order, inputs[number].dependence);
}

Index Equations::addCondition(const ConditionInfo& condition) {
  const auto [entry, isNew] = knownConditions.try_emplace(
      {condition.argument, condition.kind, condition.axis, condition.part}, sizeOf(conditions));
  if (isNew) conditions.push_back(condition);
  return entry->second;
}

Index Equations::derivativeOf(Index unknown) {
  if (unknowns[unknown].derivative == kNone) {
    unknowns[unknown].derivative = sizeOf(unknowns);
    const Unknown& lower = unknowns[unknown];
    unknowns.push_back({lower.part, lower.variable, lower.slot, lower.order + 1});
  }
  return unknowns[unknown].derivative;
}

Node Equations::differentiate(Node node, Through through) {
  const unsigned moving = through == Through::Unknowns ? kOnUnknowns | kOnTime | kOnGaps : kOnTime;
  std::map<Node, Node> derivatives;
  const auto derivativeOfOperand = [&](Node operand) {
    return graph.dependsOn(operand, moving) ? derivatives[operand] : Graph::kZero;
  };
  for (const Node inner : graph.cone({&node, 1}, [&](Node any) { return graph.dependsOn(any, moving); })) {
    const NodeKind kind = graph[inner].kind;
    Node derivative = Graph::kOne;
    if (kind == NodeKind::Unknown) derivative = graph.unknown(derivativeOf(graph[inner].a));
    if (kind == NodeKind::Input) derivative = input(graph[inner].a, graph[inner].b + 1);
    if (!graph.isLeaf(inner)) derivative = graph.differentiate(inner, derivativeOfOperand);
    derivatives[inner] = derivative;
  }
  return derivativeOfOperand(node);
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
  const Program& program = assembly_.program;
  const Variable& variable = variableOf(unknown);
  std::string name = joinPath(program.parts[which.part].path, variable.name);
  Index offset = which.slot - program.parts[which.part].data - variable.offset;
  for (Index type = variable.type; program.types[type].kind == TypeKind::Array; type = program.types[type].element) {
    const Index stride = program.types[program.types[type].element].size;
    append(name, '[', offset / stride, ']');
    offset %= stride;
  }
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
