// What every lowering makes and every back end reads: a list of nodes in the order that they run, each of which gives
// its value once. Jumps lead to labels, and bring a value for each of the label's phis. A loop is the run of nodes from
// a label to the last jump back to it, and is entered only at that label.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "engine/base/basics.h"

namespace arche::codegen {

using NodeId = Index;

// Where a value is best kept. But for a vector it is always 64 bits, which any node may take as what it needs.
enum class Kind : std::uint8_t { Unknown, Integer, Address, Float, Vector, Nothing };

// `a` to `d` are a node's inputs, in order.
// clang-format off
enum class Operation : std::uint8_t {
  Constant, Argument,  // `number` has its bits, or says which
  Phi, Label, Jump,    // `number` is a label, or an edge
  // At the address a, plus 8 times b if there is one, plus `number` bytes. A Store stores c, and Splat fills a vector.
  Load, Splat, Store,
  Call,        // the Routine a, with b, c and d
  CallOfBits,  // likewise, a function of three 64-bit integers
  Compare,     // 1 if its test holds, else 0
  Select,      // a if its test holds, else b

  // Of integers. No division traps, and no shift is by more than 63. SignExtend keeps the low b bits: 8, 16 or 32.
  Add, Subtract, Multiply, Divide, Remainder, DivideUnsigned, RemainderUnsigned,
  And, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned, SignExtend,
  ToFloat,
  ToInteger,  // toward zero; the result fits
  // Of floats. The first four take vectors too. Lesser is `a < b ? a : b`, and Greater `a > b ? a : b`.
  AddFloat, SubtractFloat, MultiplyFloat, Negate,
  DivideFloat, Lesser, Greater, Abs, Sqrt, Floor, Ceil, Truncate, RoundEven, Narrow,
};

enum class Relation : std::uint8_t {
  Always, Equal, Less, Below,  // the last is unsigned
  AddOverflows, SubtractOverflows, MultiplyOverflows,
  FloatEqual, FloatLess, FloatAtMost,
};
// clang-format on

struct Test {
  Relation relation = Relation::Always;
  NodeId a = kNone;
  NodeId b = kNone;
  bool isNegated = false;

  Test operator!() const { return {relation, a, b, !isNegated}; }
  [[nodiscard]] bool isOfFloats() const { return relation >= Relation::FloatEqual; }
  // For a test of overflow.
  [[nodiscard]] Operation operation() const {
    if (relation == Relation::AddOverflows) return Operation::Add;
    return relation == Relation::SubtractOverflows ? Operation::Subtract : Operation::Multiply;
  }
};

// What an integer is known to lie in.
struct Interval {
  Slot low = std::numeric_limits<Slot>::min();
  Slot high = std::numeric_limits<Slot>::max();

  [[nodiscard]] bool isWithin(Slot least, Slot most) const { return low >= least && high <= most; }
  [[nodiscard]] bool holds(Slot value) const { return low <= value && value <= high; }
};

struct Node {
  Operation operation = Operation::Constant;
  Kind kind = Kind::Unknown;
  std::array<NodeId, 4> inputs{kNone, kNone, kNone, kNone};
  Slot number = 0;
  Test test;
  Interval interval;
  bool isNeeded = false;  // a back end passes over the others

  [[nodiscard]] bool isCall() const { return operation == Operation::Call || operation == Operation::CallOfBits; }
};

// What happens when a jump is taken.
struct Edge {
  struct Store {
    NodeId address = kNone;
    Index offset = 0;
    NodeId value = kNone;
  };

  NodeId jump = kNone;
  std::vector<Store> stores;
  Index label = kNone;         // kNone: the routine ends
  std::vector<NodeId> values;  // beside the label's phis; or the routine's result
};

struct Label {
  NodeId node = kNone;
  std::vector<NodeId> phis;
  std::vector<Index> edges;  // that lead to it
  NodeId loopEnd = kNone;    // the last node of the loop that it begins
};

// Its first nodes are the three arguments of a Routine.
struct Graph {
  static constexpr Index kArguments = 3;

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Label> labels;

  [[nodiscard]] bool isConstant(NodeId id) const { return nodes[id].operation == Operation::Constant; }
  [[nodiscard]] const Edge& edgeOf(const Node& jump) const { return edges[static_cast<Index>(jump.number)]; }
  [[nodiscard]] const Label& labelOf(const Node& node) const { return labels[static_cast<Index>(node.number)]; }

  // The values that a node reads, with those that a jump stores or hands on. One may be listed twice.
  [[nodiscard]] std::vector<NodeId> usesOf(NodeId id) const;
};

// What an operation takes its inputs as; Unknown where any kind will do.
Kind kindOfInput(const Node& node, Index input);

// Finds the loops and the nodes that are needed, and gives each of those a kind.
void complete(Graph& graph);

// For items in a row, and jumps back from one to another: the last item of the loop that each begins, or kNone. Loops
// that overlap are made to nest.
std::vector<Index> findLoopEnds(Index count, std::span<const std::pair<Index, Index>> jumpsBack);

}  // namespace arche::codegen
