// Nodes, labels and jumps.
#include "engine/vm/codegen/graph_builder.h"

#include <algorithm>

namespace arche::codegen {

GraphBuilder::GraphBuilder() {
  for (Index i = 0; i < Graph::kArguments; ++i)
    add({.operation = Operation::Argument, .kind = i < 2 ? Kind::Address : Kind::Integer, .number = i});
}

NodeId GraphBuilder::add(const Node& node) {
  if (!isReachable_ && node.operation != Operation::Constant) return constant(0);
  graph_.nodes.push_back(node);
  known_.push_back(node.interval);
  return size() - 1;
}

NodeId GraphBuilder::addOnce(const Node& node) {
  const Test& test = node.test;
  const Index what =
      static_cast<Index>(node.operation) << 8U | static_cast<Index>(test.relation) << 1U | (test.isNegated ? 1U : 0U);
  const std::array key{what, node.inputs[0], node.operation == Operation::Compare ? test.a : node.inputs[1], test.b};
  if (!isReachable_) return constant(0);
  const auto [found, isNew] = results_.try_emplace(key, size());
  if (!isNew) return found->second;
  resultsInOrder_.push_back(key);
  return add(node);
}

NodeId GraphBuilder::constant(Slot bits) {
  const auto [found, isNew] = constants_.try_emplace(bits, size());
  return isNew ? add({.number = bits, .interval = {bits, bits}}) : found->second;
}

NodeId GraphBuilder::addOpenConstant() { return add({}); }

std::optional<Slot> GraphBuilder::constantOf(NodeId id) const {
  return known_[id].low == known_[id].high ? std::optional(known_[id].low) : std::nullopt;
}

NodeId GraphBuilder::apply(Operation operation, NodeId a, NodeId b) {
  if (const NodeId simpler = simplified(operation, a, b); simpler != kNone) return simpler;
  Node node{operation, Kind::Float, {a, b, kNone, kNone}};
  if (graph_.nodes[a].kind == Kind::Vector) node.kind = Kind::Vector;
  if (operation == Operation::ToInteger) node.kind = Kind::Integer;
  if (operation >= Operation::ToFloat) return addOnce(node);
  node.kind = Kind::Integer;
  node.interval = intervalOfResult(operation, a, b);
  return node.interval.low == node.interval.high ? constant(node.interval.low) : addOnce(node);
}

NodeId GraphBuilder::compare(const Test& test) {
  if (const std::optional<bool> holds = decide(test)) return constant(*holds ? 1 : 0);
  return addOnce({.operation = Operation::Compare, .kind = Kind::Integer, .test = test, .interval = {0, 1}});
}

NodeId GraphBuilder::select(const Test& test, NodeId ifSo, NodeId ifNot) {
  if (const std::optional<bool> holds = decide(test)) return *holds ? ifSo : ifNot;
  const Interval either{std::min(known_[ifSo].low, known_[ifNot].low), std::max(known_[ifSo].high, known_[ifNot].high)};
  return add({.operation = Operation::Select, .inputs = {ifSo, ifNot, kNone, kNone}, .test = test, .interval = either});
}

Node GraphBuilder::access(Operation operation, Kind kind, const Address& address) const {
  Node node{operation, kind, {address.base, address.index, kNone, kNone}, address.offset};
  const std::optional<Slot> index = address.index == kNone ? std::nullopt : constantOf(address.index);
  if (index && *index >= 0 && *index < Slot{1} << 26U) {
    node.inputs[1] = kNone;
    node.number += bytesOf(static_cast<Index>(*index));
  }
  return node;
}

NodeId GraphBuilder::load(const Address& address, Kind kind) { return add(access(Operation::Load, kind, address)); }
NodeId GraphBuilder::splat(const Address& address) { return add(access(Operation::Splat, Kind::Vector, address)); }

void GraphBuilder::store(const Address& address, NodeId value) {
  Node node = access(Operation::Store, Kind::Nothing, address);
  node.inputs[2] = value;
  add(node);
}

NodeId GraphBuilder::call(Operation operation, NodeId callee, NodeId first, NodeId second, NodeId third) {
  return add({operation, operation == Operation::Call ? Kind::Integer : Kind::Unknown, {callee, first, second, third}});
}

Test GraphBuilder::isNonZero(NodeId value) {
  const Node& node = graph_.nodes[value];
  return node.operation == Operation::Compare && !constantOf(value) ? node.test : !test(Relation::Equal, value, 0);
}

Index GraphBuilder::addLabel() {
  graph_.labels.emplace_back();
  return sizeOf(graph_.labels) - 1;
}

Index GraphBuilder::jump(const Test& test, Index label) {
  const std::optional<bool> holds = decide(test);
  if (!isReachable_ || holds == false) return kNone;
  const Index edge = sizeOf(graph_.edges);
  const NodeId node =
      add({.operation = Operation::Jump, .kind = Kind::Nothing, .number = edge, .test = holds ? Test{} : test});
  graph_.edges.push_back({.jump = node, .label = label});
  if (label != kNone) graph_.labels[label].edges.push_back(edge);
  isReachable_ = !holds;
  if (isReachable_) learn(!test);
  return edge;
}

void GraphBuilder::leave(const Test& test, NodeId result, std::vector<Edge::Store> stores) {
  const Index taken = jump(test, kNone);
  if (taken == kNone) return;
  edge(taken).stores = std::move(stores);
  edge(taken).values = {result};
}

void GraphBuilder::forgetAfter(NodeId last) {
  for (; !resultsInOrder_.empty() && results_[resultsInOrder_.back()] > last; resultsInOrder_.pop_back())
    results_.erase(resultsInOrder_.back());
  for (; !lessons_.empty() && lessons_.back().since > last; lessons_.pop_back())
    known_[lessons_.back().about] = lessons_.back().before;
}

bool GraphBuilder::place(Index label, bool beginsLoop) {
  const std::vector<Index>& edges = graph_.labels[label].edges;
  isReachable_ = !edges.empty();
  if (!isReachable_) return false;
  const NodeId earliest = graph_.edges[edges.front()].jump;
  forgetAfter(earliest);
  graph_.labels[label].node = add({.operation = Operation::Label, .kind = Kind::Nothing, .number = label});
  if (edges.size() == 1 && !beginsLoop) learn(Test(graph_.nodes[earliest].test));
  return true;
}

NodeId GraphBuilder::addPhi(Index label, std::span<const NodeId> values, std::optional<Interval> interval) {
  Interval all = graph_.nodes[values[0]].interval;
  for (Index i = 0; i < values.size(); ++i) {
    const Interval& next = graph_.nodes[values[i]].interval;
    all = {std::min(all.low, next.low), std::max(all.high, next.high)};
    graph_.edges[graph_.labels[label].edges[i]].values.push_back(values[i]);
  }
  return graph_.labels[label].phis.emplace_back(
      add({.operation = Operation::Phi, .number = label, .interval = interval.value_or(all)}));
}

Graph GraphBuilder::finish() {
  complete(graph_);
  return std::move(graph_);
}

}  // namespace arche::codegen
