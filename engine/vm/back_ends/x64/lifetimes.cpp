// Goes through the nodes backwards, again and again until what is live at each label has settled.
#include "engine/vm/back_ends/x64/lifetimes.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace arche::codegen::x64 {
namespace {

class LifetimeSearch {
 public:
  explicit LifetimeSearch(const Graph& graph)
      : graph_(graph),
        live_(graph.nodes.size() / 64 + 1),
        atLabels_(graph.labels.size(), live_),
        ends_(graph.nodes.size()) {}

  std::vector<Lifetime> find() {
    for (bool hasChanged = true; hasChanged;) hasChanged = pass();
    for (Lifetime& lifetime : lifetimes_) std::ranges::reverse(lifetime);
    return std::move(lifetimes_);
  }

 private:
  using Set = std::vector<std::uint64_t>;

  // Says whether the top of a loop has gained a value.
  bool pass() {
    bool hasChanged = false;
    lifetimes_.assign(graph_.nodes.size(), {});
    for (NodeId id = sizeOf(graph_.nodes); id-- > Graph::kArguments;) {
      const Node& node = graph_.nodes[id];
      if (!node.isNeeded || node.operation == Operation::Constant || node.operation == Operation::Phi) continue;
      if (node.operation == Operation::Label) {
        const Label& label = graph_.labelOf(node);
        for (const NodeId phi : label.phis) define(phi, writingOf(id));
        Set& known = atLabels_[static_cast<Index>(node.number)];
        hasChanged = hasChanged || (label.loopEnd != kNone && known != live_);
        known = live_;
      }
      if (node.operation == Operation::Jump) follow(id);
      if (node.kind != Kind::Nothing) define(id, writingOf(id));
      for (const NodeId used : graph_.usesOf(id)) {
        if (!graph_.isConstant(used)) open(used, readingOf(id) + 1);
      }
    }
    for (NodeId argument = 0; argument < Graph::kArguments; ++argument) define(argument, 0);
    return hasChanged;
  }

  void follow(NodeId jump) {
    const Node& node = graph_.nodes[jump];
    const Index label = graph_.edgeOf(node).label;
    for (Index word = 0; word < live_.size(); ++word) {
      const std::uint64_t there = label == kNone ? 0 : atLabels_[label][word];
      const std::uint64_t dying = node.test.relation == Relation::Always ? live_[word] & ~there : 0;
      for (std::uint64_t bits = dying; bits != 0; bits &= bits - 1)
        close(64 * word + static_cast<Index>(std::countr_zero(bits)), writingOf(jump));
      for (std::uint64_t bits = there & ~live_[word]; bits != 0; bits &= bits - 1)
        open(64 * word + static_cast<Index>(std::countr_zero(bits)), readingOf(jump) + 1);
    }
  }

  void open(NodeId id, Index end) {
    const std::uint64_t bit = std::uint64_t{1} << id % 64;
    if ((live_[id / 64] & bit) == 0) ends_[id] = end;
    live_[id / 64] |= bit;
  }
  void close(NodeId id, Index begin) {
    lifetimes_[id].push_back({begin, ends_[id]});
    live_[id / 64] &= ~(std::uint64_t{1} << id % 64);
  }
  void define(NodeId id, Index at) {
    if (!graph_.nodes[id].isNeeded) return;
    open(id, at + 1);
    close(id, at);
  }

  const Graph& graph_;
  Set live_;
  std::vector<Set> atLabels_;
  std::vector<Index> ends_;  // of the ranges that are open
  std::vector<Lifetime> lifetimes_;
};

}  // namespace

std::vector<Lifetime> findLifetimes(const Graph& graph) { return LifetimeSearch(graph).find(); }

}  // namespace arche::codegen::x64
