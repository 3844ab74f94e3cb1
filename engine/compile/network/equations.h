// A system's equations on their way to code. Each stage is in the file named beside it, and throws a SourceError for a
// network that cannot be solved.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/compile/network/graph.h"
#include "engine/compile/system/assembly.h"

namespace arche {

struct Unknown {
  Index part = kNone;
  Index variable = kNone;
  Index order = 0;           // how many `der`s are around it
  Index derivative = kNone;  // another unknown
  bool isUnderDer = false;   // as written, before index reduction
  std::optional<double> given;

  bool isAlias = false;
  bool isDependent = false;  // it has a derivative, but follows from the states
  Index loop = kNone;        // Newton's method finds it, in this loop
  Node value = kNone;        // in terms of states and loops' unknowns; for an alias at first, of other unknowns

  [[nodiscard]] bool isState() const { return derivative != kNone && !isDependent; }
};

struct Equation {
  Node residual = kNone;
  Index part = kNone;  // kNone for a join's or a link's
  Span span;
  Index timesDifferentiated = 0;  // how many derivatives of it index reduction has added
  bool isProjected = false;       // a nonlinear constraint: the solver keeps the states on it
};

struct InputInfo {
  Index slot = 0;
  Index type = kNone;
  Index part = kNone;
  std::string name;
  bool variesInTime = false;
};

struct ConditionInfo {
  Node actual = kNone;
  Index part = kNone;
};

// Equations that must be solved together.
struct EquationBlock {
  std::vector<Index> equations;
  std::vector<Index> unknowns;
  Index loop = kNone;
};

// What is left of a block once its linear part is eliminated.
struct Loop {
  std::vector<Index> unknowns;
  std::vector<Node> residuals;
  std::vector<Index> parts;
};

struct Equations {
  Graph graph;
  std::vector<Unknown> unknowns;
  std::vector<Equation> list;
  std::vector<InputInfo> inputs;
  std::vector<ConditionInfo> conditions;
  std::map<Index, Index> unknownAtSlot;
  std::map<Index, Index> inputAtSlot;
  std::map<Node, Index> conditionOfNode;

  std::vector<EquationBlock> blocks;
  std::vector<Loop> loops;

  Node inputFor(InputInfo input);
  Node conditionFor(Node actual, Index part);
  Index derivativeOf(Index unknown);
  // By time.
  Node differentiate(Node node);
  // With the values of the unknowns that are solved so far.
  Node resolved(Node node);
};

// How a network's faults are put to the user.
class Blame {
 public:
  Blame(const Assembly& assembly, Equations& equations) : assembly_(assembly), equations_(equations) {}

  [[nodiscard]] const Variable& variableOf(Index unknown) const;
  [[nodiscard]] std::string nameOf(Index unknown) const;
  [[nodiscard]] std::vector<std::string> namesOf(std::span<const Index> unknowns) const;
  // The parts that own these equations, or the ports in them, in declaration order.
  [[nodiscard]] std::vector<Index> partsOf(std::span<const Index> equations) const;
  [[nodiscard]] std::string listParts(std::span<const Index> parts) const;
  // Points at the first of the parts that is declared in the user's own text.
  [[nodiscard]] SourceError error(std::span<const Index> parts, std::string message) const;
  [[nodiscard]] SourceError notIndependent(std::span<const Index> equations) const;

 private:
  const Assembly& assembly_;
  Equations& equations_;
};

// translate.cpp. With no assembly, the equations are only checked.
void addOwnEquations(Unit& unit, ComponentInfo& info, Assembly* assembly, Index part, Equations& equations);
// flatten.cpp
void gatherEquations(Assembly& assembly, Equations& equations);
// structure.cpp
void checkStructure(const Assembly& assembly, Equations& equations);
// aliases.cpp
void removeAliases(const Assembly& assembly, Equations& equations);
// index_reduction.cpp
void reduceIndex(const Assembly& assembly, Equations& equations);
// sorting.cpp
void sortAndSolve(const Assembly& assembly, Equations& equations);
// network_code.cpp
void generateCode(Assembly& assembly, Equations& equations);
// start.cpp
void findStart(Assembly& assembly, Equations& equations);
// report.cpp
std::string describeNetwork(const Assembly& assembly, Equations& equations);

}  // namespace arche
