// Expressions over a network's unknowns. Equal expressions are one node, a node's operands come before it, and sums are
// kept flat with their constant factors, so the linear part of an equation can be read off directly.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/program/network.h"

namespace arche {

using Node = Index;

enum class NodeKind : std::uint8_t {
  One,
  Clock,
  Unknown,    // number a
  Input,      // number a, differentiated b times
  Condition,  // value b of number a, as it is held
  Sum,
  Formula,
  Kept,  // node a, which is worked out once and not merged into the sums that use it
};

// What a node depends on.
enum Dependence : std::uint8_t {
  kOnUnknowns = 1,
  kOnTime = 2,
  kOnFormulas = 4,
  kOnConditions = 8,
  kOnData = 16,  // a var, a source or an actuator
  kOnGaps = 32,
  kOnDelays = 64,
};

struct NodeData {
  NodeKind kind = NodeKind::One;
  Formula formula = Formula::Sum;
  std::uint8_t dependence = 0;
  Index a = kNone;
  Index b = kNone;
  Index c = kNone;
  Index detail = 0;         // as in a Step
  std::vector<Term> terms;  // a sum's, by node
};

class Graph {
 public:
  static constexpr Node kOne = 0;
  static constexpr Node kZero = 1;
  static constexpr Node kTime = 2;

  Graph();

  const NodeData& operator[](Node node) const { return nodes_[node]; }
  [[nodiscard]] Index size() const { return sizeOf(nodes_); }

  Node constant(double value) { return sum({{kOne, value}}); }
  Node unknown(Index number) { return intern({.kind = NodeKind::Unknown, .dependence = kOnUnknowns, .a = number}); }
  Node input(Index number, Index order, std::uint8_t dependence) {
    return intern({.kind = NodeKind::Input, .dependence = dependence, .a = number, .b = order});
  }
  Node condition(Index number, Index value = Condition::kCell) {
    return intern({.kind = NodeKind::Condition, .dependence = kOnConditions, .a = number, .b = value});
  }
  Node table(Index detail, Node x, Node y, Node cell) {
    return intern({NodeKind::Formula, Formula::Table, kOnFormulas, x, y, cell, detail});
  }
  // Any of the terms may itself be a sum.
  Node sum(const std::vector<Term>& terms);
  Node scaled(Node node, double factor) { return sum({{node, factor}}); }
  Node add(Node a, Node b) { return sum({{a, 1}, {b, 1}}); }
  Node subtract(Node a, Node b) { return sum({{a, 1}, {b, -1}}); }
  Node multiply(Node a, Node b) { return apply(Formula::Multiply, a, b); }
  Node divide(Node a, Node b) { return apply(Formula::Divide, a, b); }
  Node apply(Formula formula, Node a, Node b = kNone, Node c = kNone);
  // The same value, in a form that stays small however often it is used.
  Node compact(Node node);

  [[nodiscard]] std::optional<double> constantOf(Node node) const;
  // A node that is no sum is a sum of itself.
  [[nodiscard]] std::vector<Term> termsOf(Node node) const;
  // `visit` must add no node.
  template <typename Visit>
  void forEachOperand(Node node, Visit visit) const {
    if (isLeaf(node)) return;
    const NodeData& data = nodes_[node];
    for (const Term& term : data.terms) visit(term.at);
    for (const Node operand : {data.a, data.b, data.c}) {
      if (operand != kNone) visit(operand);
    }
  }
  [[nodiscard]] bool isLeaf(Node node) const { return nodes_[node].kind < NodeKind::Sum; }
  [[nodiscard]] bool dependsOn(Node node, unsigned any) const { return (nodes_[node].dependence & any) != 0; }
  // It cannot change within a step.
  [[nodiscard]] bool isHeld(Node node) const { return (nodes_[node].dependence & (kOnUnknowns | kOnTime)) == 0; }

  // The nodes that `roots` are made of, operands first. It leaves out those that `includes` refuses, with their
  // operands.
  std::vector<Node> cone(std::span<const Node> roots, const std::function<bool(Node)>& includes);
  // The numbers of the unknowns in an expression, in order.
  std::vector<Index> unknownsIn(Node node);
  // `replacement` gives the node for an unknown, or kNone to keep it.
  Node substitute(Node node, const std::function<Node(Index)>& replacement);
  // One step of the chain rule, for a node that is no leaf: `derivativeOf` gives those of its operands.
  Node differentiate(Node node, const std::function<Node(Node)>& derivativeOf);

 private:
  Node intern(NodeData data);
  std::optional<Node> simplified(Formula formula, Node a, Node b, Node c);
  Node slopeOf(Node node);

  std::vector<NodeData> nodes_;
  struct Known {
    Index hash = 0;
    Node node = kNone;
  };
  std::vector<Known> known_;

  // Working memory.
  std::vector<Term> flat_;
  std::vector<Node> open_;
  std::vector<Index> visits_;
  Index visit_ = 0;
};

}  // namespace arche
