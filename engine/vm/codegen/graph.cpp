// What is worked out about a graph once all its nodes are there.
#include "engine/vm/codegen/graph.h"

#include <algorithm>

namespace arche::codegen {
namespace {

void markNeeded(Graph& graph) {
  std::vector<NodeId> open;
  const auto need = [&](NodeId id) {
    if (!std::exchange(graph.nodes[id].isNeeded, true)) open.push_back(id);
  };
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Operation operation = graph.nodes[id].operation;
    if (graph.nodes[id].kind == Kind::Nothing || operation == Operation::Call) need(id);
  }
  while (!open.empty()) {
    const NodeId id = open.back();
    open.pop_back();
    for (const NodeId used : graph.usesOf(id)) need(used);
    if (graph.nodes[id].operation != Operation::Phi) continue;
    const Label& label = graph.labelOf(graph.nodes[id]);
    const auto which = static_cast<std::size_t>(std::ranges::find(label.phis, id) - label.phis.begin());
    for (const Index edge : label.edges) need(graph.edges[edge].values[which]);
  }
}

// A slot has no type, so a value that is only loaded or handed on takes the kind of its sources, or else of its users.
void chooseKinds(Graph& graph) {
  bool hasChanged = true;
  const auto suggest = [&](NodeId id, Kind kind) {
    if (id == kNone || graph.isConstant(id) || graph.nodes[id].kind != Kind::Unknown || kind == Kind::Unknown) return;
    graph.nodes[id].kind = kind == Kind::Float ? kind : Kind::Integer;
    hasChanged = true;
  };
  const auto share = [&](NodeId merged, NodeId source) {
    suggest(merged, graph.nodes[source].kind);
    suggest(source, graph.nodes[merged].kind);
  };
  const auto shareAll = [&] {
    while (std::exchange(hasChanged, false)) {
      for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (node.operation == Operation::Select) {
          share(id, node.inputs[0]);
          share(id, node.inputs[1]);
        }
        if (node.operation != Operation::Jump || graph.edgeOf(node).label == kNone) continue;
        const Edge& edge = graph.edgeOf(node);
        for (Index i = 0; i < edge.values.size(); ++i) share(graph.labels[edge.label].phis[i], edge.values[i]);
      }
    }
  };
  shareAll();
  for (const Node& node : graph.nodes) {
    if (!node.isNeeded) continue;
    for (Index i = 0; i < node.inputs.size(); ++i) suggest(node.inputs[i], kindOfInput(node, i));
    for (const NodeId id : {node.test.a, node.test.b})
      suggest(id, node.test.isOfFloats() ? Kind::Float : Kind::Integer);
  }
  shareAll();
  for (NodeId id = 0; id < graph.nodes.size(); ++id) suggest(id, Kind::Integer);
}

}  // namespace

std::vector<NodeId> Graph::usesOf(NodeId id) const {
  const Node& node = nodes[id];
  std::vector<NodeId> uses;
  for (const NodeId used : {node.inputs[0], node.inputs[1], node.inputs[2], node.inputs[3], node.test.a, node.test.b}) {
    if (used != kNone) uses.push_back(used);
  }
  if (node.operation != Operation::Jump) return uses;
  const Edge& edge = edgeOf(node);
  for (const Edge::Store& store : edge.stores) uses.insert(uses.end(), {store.address, store.value});
  for (Index i = 0; i < edge.values.size(); ++i) {
    if (edge.label == kNone || nodes[labels[edge.label].phis[i]].isNeeded) uses.push_back(edge.values[i]);
  }
  return uses;
}

Kind kindOfInput(const Node& node, Index input) {
  switch (node.operation) {
    case Operation::Load:
    case Operation::Splat:
    case Operation::Store:
      return input < 2 ? Kind::Address : Kind::Unknown;
    case Operation::Call:
      return input < 3 ? Kind::Address : Kind::Integer;
    case Operation::CallOfBits:
    case Operation::Select:
      return Kind::Unknown;
    default:
      if (node.kind == Kind::Vector) return Kind::Vector;
      return node.operation >= Operation::ToInteger ? Kind::Float : Kind::Integer;
  }
}

std::vector<Index> findLoopEnds(Index count, std::span<const std::pair<Index, Index>> jumpsBack) {
  std::vector<Index> ends(count, kNone);
  for (const auto& [from, to] : jumpsBack) ends[to] = ends[to] == kNone ? from : std::max(ends[to], from);
  for (Index first = count; first-- > 0;) {
    for (Index inner = first + 1; ends[first] != kNone && inner <= ends[first]; ++inner) {
      if (ends[inner] == kNone) continue;
      ends[first] = std::max(ends[first], ends[inner]);
      inner = ends[inner];
    }
  }
  return ends;
}

void complete(Graph& graph) {
  std::vector<std::pair<Index, Index>> jumpsBack;
  for (const Edge& edge : graph.edges) {
    if (edge.label != kNone && graph.labels[edge.label].node < edge.jump)
      jumpsBack.emplace_back(edge.jump, graph.labels[edge.label].node);
  }
  const std::vector<Index> ends = findLoopEnds(sizeOf(graph.nodes), jumpsBack);
  for (Label& label : graph.labels) {
    if (label.node != kNone) label.loopEnd = ends[label.node];
  }
  markNeeded(graph);
  chooseKinds(graph);
}

}  // namespace arche::codegen
