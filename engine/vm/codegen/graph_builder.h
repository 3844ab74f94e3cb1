// Adds nodes to a graph in the order that they run. It folds what is constant, gives an earlier node for a repeated
// one, and follows the interval of each integer, by which it leaves out the tests whose answers are known.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/vm/codegen/graph.h"

namespace arche::codegen {

struct Address {
  NodeId base = kNone;
  Index offset = 0;      // in bytes
  NodeId index = kNone;  // in slots
};

constexpr Index bytesOf(Index slots) { return slots * Index{sizeof(Slot)}; }

class GraphBuilder {
 public:
  GraphBuilder();

  static NodeId argument(Index which) { return which; }
  NodeId constant(Slot bits);
  NodeId real(double number) { return constant(floatSlot(number)); }
  template <typename Pointee>
  NodeId pointer(Pointee* address) {
    return constant(static_cast<Slot>(reinterpret_cast<std::uintptr_t>(address)));
  }

  // An operation from Add on.
  NodeId apply(Operation operation, NodeId a, NodeId b = kNone);
  NodeId applyWith(Operation operation, NodeId a, Slot b) { return apply(operation, a, constant(b)); }
  NodeId compare(const Test& test);
  NodeId select(const Test& test, NodeId ifSo, NodeId ifNot);
  NodeId load(const Address& address, Kind kind = Kind::Unknown);
  NodeId splat(const Address& address);
  void store(const Address& address, NodeId value);
  NodeId call(Operation operation, NodeId callee, NodeId first, NodeId second, NodeId third);

  Test isNonZero(NodeId value);
  Test test(Relation relation, NodeId a, Slot b) { return {relation, a, constant(b)}; }
  // Nothing unless the answer is the same in every run.
  [[nodiscard]] std::optional<bool> decide(const Test& test) const;
  [[nodiscard]] Interval intervalOf(NodeId id) const { return known_[id]; }
  [[nodiscard]] std::optional<Slot> constantOf(NodeId id) const;
  // Tells it what holds from here on, for a reason that it cannot see.
  NodeId assume(NodeId id, Interval interval);

  Index addLabel();
  // Gives the edge, or kNone if the jump is never taken. Until it is finished, the caller may add stores and values.
  Index jump(const Test& test, Index label);
  // Ends the routine if the test holds.
  void leave(const Test& test, NodeId result, std::vector<Edge::Store> stores = {});
  Edge& edge(Index which) { return graph_.edges[which]; }
  // The code before it must have ended in a jump. Says whether any jump leads there.
  bool place(Index label, bool beginsLoop = false);
  // Right after the label is placed. The values are those of its edges so far.
  NodeId addPhi(Index label, std::span<const NodeId> values, std::optional<Interval> interval = std::nullopt);
  // While it is not, nothing is added.
  [[nodiscard]] bool isReachable() const { return isReachable_; }

  [[nodiscard]] Index size() const { return sizeOf(graph_.nodes); }
  // For a number that is known only at the end.
  NodeId addOpenConstant();
  void close(NodeId open, Slot bits) { graph_.nodes[open].number = bits; }
  Graph finish();

 private:
  // graph_builder.cpp
  NodeId add(const Node& node);
  NodeId addOnce(const Node& node);
  [[nodiscard]] Node access(Operation operation, Kind kind, const Address& address) const;
  void forgetAfter(NodeId last);

  // intervals.cpp
  [[nodiscard]] Interval intervalOfResult(Operation operation, NodeId a, NodeId b) const;
  void learn(const Test& test);

  // simplifying.cpp
  NodeId simplified(Operation operation, NodeId a, NodeId b);
  NodeId simplifiedByConstant(Operation operation, NodeId a, Slot b);

  // What was known of a node before something was learnt.
  struct Lesson {
    NodeId since = kNone;
    NodeId about = kNone;
    Interval before;
  };

  Graph graph_;
  bool isReachable_ = true;
  std::map<Slot, NodeId> constants_;
  // What holds on every way to the present point: which nodes have run, and the intervals. As in the verifier, a label
  // forgets whatever has come since the earliest jump to it.
  std::map<std::array<Index, 4>, NodeId> results_;
  std::vector<std::array<Index, 4>> resultsInOrder_;
  std::vector<Interval> known_;
  std::vector<Lesson> lessons_;
};

}  // namespace arche::codegen
