// Turns one island of the solved graph after another into straight-line code. Each node is worked out as seldom as it
// can be: once for each change of the inputs, at each stage, once a step, or only for a reader.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "engine/compile/network/islands.h"
#include "engine/compile/network/jacobian.h"

namespace arche {

class IslandWriter {
 public:
  IslandWriter(Assembly& assembly, Equations& equations);

  void write(const IslandPlan& plan, Island& island);

  // These are about the island that was written last.
  [[nodiscard]] Island& island() const { return *island_; }
  // Where a node's value lies.
  Index at(Node node);
  // Further equations over its values, to be solved row by row as they are listed. Their code adds to the island's
  // terms and to `start`, which the caller cuts back.
  EquationSystem extraSystem(const std::vector<Node>& residuals, const std::vector<Node>& unknowns);

 private:
  using NodeTest = std::function<bool(Node)>;

  // island_writer.cpp
  void placeStates();
  void placeInputs();
  std::vector<Node> allRoots();
  Index levelOf(Node node);
  Step stepFor(Node node);
  Steps stepsFor(const std::vector<Node>& nodes);
  std::vector<Node> claim(const std::vector<Node>& roots);
  void noteShape(Node node);
  Steps codeFor(std::vector<Node> roots);
  void writeChecks();
  void writeConditions(std::vector<Node>& roots);
  void writeTies(std::vector<Node>& roots);
  void writeOutputs();
  void setFirstValues();

  // island_systems.cpp
  std::vector<Node> nodesOf(const std::vector<Index>& unknowns);
  EquationSystem systemFor(const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                           const Jacobian& jacobian, const NodeTest& isOwn, std::vector<Node>& needed);
  EquationSystem selfContained(const std::vector<Node>& residuals, const std::vector<Node>& unknowns,
                               const Jacobian& jacobian, unsigned moving);
  void writeLoop(Index loop, std::vector<Node>& needed);
  void writeWhole();
  void writeSliding(std::vector<Node> residuals, std::vector<Node> unknowns, std::vector<bool> goFirst);
  void writeDrifts(EquationSystem& system, const std::vector<Node>& residuals);
  bool canSlide(Index condition);
  void writeConstraints();

  Unit& unit_;
  Equations& equations_;
  Graph& graph_;
  Blame blame_;
  bool assignsStates_;

  const IslandPlan* plan_ = nullptr;
  Island* island_ = nullptr;
  std::vector<Node> states_;
  std::vector<Node> rates_;
  std::vector<Node> held_;
  std::map<Index, Index> loopNumbers_;  // of those that are written, in the island
  Index valueCount_ = 0;
  // Beside the graph's nodes. The next island clears only what this one has set.
  std::vector<Index> places_;
  std::vector<bool> isClaimed_;
  std::vector<Node> touched_;
  std::vector<Index> levels_;
};

}  // namespace arche
