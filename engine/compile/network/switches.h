// The nodes for everything in an equation that switches: comparisons, corners, jumps and the cells of tables. What can
// move within a step becomes a condition, so that the equations stay smooth through each step. The rest stays a
// formula.
#pragma once

#include "engine/compile/network/equations.h"

namespace arche {

class Switches {
 public:
  // For what is written at `span` in one part. `isTaken` is 1 while the arm that it stands in counts.
  Switches(Equations& equations, Index part, const Span& span, Node isTaken)
      : equations_(equations), graph_(equations.graph), part_(part), span_(span), isTaken_(isTaken) {}

  // These give 1 or 0.
  Node less(Node a, Node b);
  Node atMost(Node a, Node b);
  Node equal(Node a, Node b);

  // Abs, Min or Max. Past its corner the result goes on smoothly, unless it `keepsCorner`, as under a root it must.
  Node corner(Formula formula, Node a, Node b, bool keepsCorner);
  // Floor, Ceil or Round.
  Node whole(Formula formula, Node x);
  Node remainder(Node a, Node b);
  Node lookUp(const Program& program, Index table, Node x, Node y);
  // 0 in an arm that is not taken, where it may race and must not shorten the steps.
  Node whileTaken(Node x);

 private:
  struct Sign {
    Index condition;
    bool isReversed;
  };

  Sign signOf(Node distance);
  Node isPositive(Node distance);
  Node cellOf(ConditionKind kind, Node x, Index axis = 0);

  Equations& equations_;
  Graph& graph_;
  Index part_;
  Span span_;
  Node isTaken_;
};

}  // namespace arche
