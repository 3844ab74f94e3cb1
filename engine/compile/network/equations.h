// A system's equations on their way to code. Each stage is in the file named beside it, and throws a SourceError for a
// network that cannot be solved.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "engine/compile/network/graph.h"
#include "engine/compile/system/assembly.h"

namespace arche {

struct Unknown {
  Index part = kNone;
  Index variable = kNone;
  Index slot = 0;            // in the Program's data
  Index order = 0;           // how many `der`s are around it
  Index derivative = kNone;  // another unknown
  bool isUnderDer = false;   // as written, before index reduction
  std::optional<double> given;
  double start = 0;  // of a state, once that is found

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
  Index order = 0;                // how many times it is itself differentiated
  Index gap = kNone;              // the input that those derivatives have added; see Tie
  bool isProjected = false;       // a nonlinear constraint: the solver keeps the states on it
};

// A value that comes from outside the code.
struct InputInfo {
  std::uint8_t dependence = kOnData;
  Index part = kNone;
  std::string name;
  Index slot = 0;  // of data, as in a NetworkInput
  Index type = kNone;
  Node argument = kNone;  // of a delay, or of the `der` that a gap belongs to
  Node rate = kNone;      // that `der`
  Time delay = 0;
  Index highestOrder = 0;
};

struct ConditionInfo {
  Node argument = kNone;
  ConditionKind kind = ConditionKind::AtLeast;
  Index axis = 0;
  Index part = kNone;
  Span span;
  // What the equations ask of a sign. A corner asks neither, since both of its sides agree at 0.
  bool asksAbove = false;
  bool asksBelow = false;
  std::optional<Span> equality;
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
  bool isLinear = false;  // known once its code is written
};

struct Equations {
  Graph graph;
  std::vector<Unknown> unknowns;
  std::vector<Equation> list;
  std::vector<Equation> initial;
  std::vector<InputInfo> inputs;
  std::vector<ConditionInfo> conditions;
  std::map<Index, Index> unknownAtSlot;
  std::map<Index, Index> inputAtSlot;
  std::map<std::tuple<Node, ConditionKind, Index, Index>, Index> knownConditions;
  Index turns = 0;  // see limits::kEquationTurns

  std::vector<EquationBlock> blocks;
  std::vector<Loop> loops;

  // One for each slot of data; any other kind is new each time.
  Index addInput(InputInfo input);
  Node input(Index number, Index order = 0);
  // One part's equal conditions are one.
  Index addCondition(const ConditionInfo& condition);
  Index derivativeOf(Index unknown);
  // By time, either through the unknowns too or with them kept still.
  enum class Through : bool { TimeAlone, Unknowns };
  Node differentiate(Node node, Through through = Through::Unknowns);
  // In terms of states and loops' unknowns, once all is solved.
  Node valueOf(Index unknown) {
    return unknowns[unknown].value == kNone ? graph.unknown(unknown) : unknowns[unknown].value;
  }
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

// translator.cpp. With no assembly, the equations are only checked.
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
// islands.cpp. It goes on to write each island's code (island_writer.h), and to find its start (start.h).
void buildIslands(Assembly& assembly, Equations& equations, bool startsSteady);
// equalities.cpp
void warnOfEqualities(const Assembly& assembly, Equations& equations);
// report.cpp
std::string describeNetwork(const Assembly& assembly, Equations& equations);

}  // namespace arche
