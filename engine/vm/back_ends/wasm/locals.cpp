// A local is free after its value's last use, or after the end of any loop that uses the value and began later than it.
#include "engine/vm/back_ends/wasm/locals.h"

#include <algorithm>

namespace arche::codegen::wasm {
namespace {

std::vector<NodeId> findLastUses(const Graph& graph) {
  std::vector<NodeId> lastUses(graph.nodes.size());
  std::vector<const Label*> loops;  // outermost first
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    lastUses[id] = id;
    while (!loops.empty() && loops.back()->loopEnd < id) loops.pop_back();
    if (node.operation == Operation::Label && graph.labelOf(node).loopEnd != kNone)
      loops.push_back(&graph.labelOf(node));
    if (!node.isNeeded) continue;
    for (const NodeId used : graph.usesOf(id)) {
      const auto later = std::ranges::upper_bound(loops, used, {}, &Label::node);
      if (!graph.isConstant(used))
        lastUses[used] = std::max(lastUses[used], later == loops.end() ? id : (*later)->loopEnd);
    }
  }
  return lastUses;
}

}  // namespace

Locals assignLocals(const Graph& graph) {
  const std::vector<NodeId> lastUses = findLastUses(graph);
  Locals locals{std::vector<Index>(graph.nodes.size(), kNone)};
  std::vector<NodeId> takenUntil;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    const bool isArgument = id < Graph::kArguments;
    if (!isArgument && (!node.isNeeded || node.kind == Kind::Nothing || graph.isConstant(id))) continue;
    Index local = isArgument ? id : 0;
    while (local < takenUntil.size() && (locals.kinds[local] != node.kind || takenUntil[local] > id)) ++local;
    if (local == takenUntil.size()) {
      locals.kinds.push_back(node.kind);
      takenUntil.push_back(0);
    }
    takenUntil[local] = lastUses[id];
    locals.ofNodes[id] = local;
  }
  return locals;
}

}  // namespace arche::codegen::wasm
