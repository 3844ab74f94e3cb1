// A phi and its values are bundled where their lives do not meet, which spares the moves. Bundles then choose
// registers, those first that are used most for the length of their lives.
#include "engine/vm/back_ends/x64/allocation.h"

#include <algorithm>
#include <numeric>

#include "engine/vm/back_ends/x64/lifetimes.h"

namespace arche::codegen::x64 {
namespace {

constexpr std::array kChangedByCalls{kRcx, kR8, kR9, kR10, kR11, kRsi, kRdi};
constexpr std::array kKeptByCalls{kRbx, kRbp, kR12, kR13, kR14, kR15};
constexpr Index kVectorRegisters = 14;

struct Bundle {
  Lifetime lifetime;
  double uses = 0;  // each counts for more the deeper it is in loops
  Place place;
};

class Allocator {
 public:
  explicit Allocator(const Graph& graph)
      : graph_(graph), weights_(graph.nodes.size(), 1), leaders_(graph.nodes.size()) {
    for (Lifetime& lifetime : findLifetimes(graph)) bundles_.push_back({std::move(lifetime)});
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  Allocation allocate() {
    weighUses();
    bundlePhis();
    std::vector<std::pair<double, NodeId>> order;
    for (NodeId id = 0; id < bundles_.size(); ++id) {
      double length = 0;
      for (const LiveRange& range : bundles_[id].lifetime) length += range.end - range.begin;
      if (length > 0) order.emplace_back(-bundles_[id].uses / length, id);
    }
    std::ranges::sort(order);
    for (const auto& [density, id] : order) place(id);

    for (NodeId id = 0; id < bundles_.size(); ++id) {
      result_.places.push_back(graph_.isConstant(id) ? Place{Place::In::Code, graph_.nodes[id].number}
                                                     : bundles_[leaderOf(id)].place);
    }
    for (const General kept : kKeptByCalls) {
      if (!takenOf(inGeneral(kept)).empty()) result_.preserved.push_back(kept);
    }
    return std::move(result_);
  }

 private:
  void weighUses() {
    for (const Label& label : graph_.labels) {
      for (NodeId id = label.node; label.loopEnd != kNone && id <= label.loopEnd; ++id)
        weights_[id] = std::min(8 * weights_[id], 1e9);
    }
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      const Node& node = graph_.nodes[id];
      if (!node.isNeeded) continue;
      if (node.isCall()) calls_.push_back(id);
      bundles_[id].uses += weights_[id];
      // What only a way out uses is seldom read.
      const bool leaves = node.operation == Operation::Jump && graph_.edgeOf(node).label == kNone;
      for (const NodeId used : graph_.usesOf(id))
        bundles_[used].uses += leaves && used != node.test.a && used != node.test.b ? 0 : weights_[id];
    }
  }

  [[nodiscard]] bool isInVectors(NodeId id) const { return graph_.nodes[id].kind >= Kind::Float; }
  [[nodiscard]] NodeId leaderOf(NodeId id) const {
    while (leaders_[id] != id) id = leaders_[id];
    return id;
  }

  void bundlePhis() {
    std::vector<const Edge*> edges;
    for (const Edge& edge : graph_.edges) {
      if (edge.label != kNone) edges.push_back(&edge);
    }
    std::ranges::stable_sort(edges, std::greater(), [this](const Edge* edge) { return weights_[edge->jump]; });
    for (const Edge* edge : edges) {
      for (Index i = 0; i < edge->values.size(); ++i) {
        const NodeId phi = graph_.labels[edge->label].phis[i];
        const NodeId value = edge->values[i];
        if (graph_.nodes[phi].isNeeded && !graph_.isConstant(value) && isInVectors(phi) == isInVectors(value))
          join(leaderOf(phi), leaderOf(value));
      }
    }
  }

  void join(NodeId one, NodeId other) {
    Lifetime both;
    std::ranges::merge(bundles_[one].lifetime, bundles_[other].lifetime, std::back_inserter(both), {},
                       &LiveRange::begin, &LiveRange::begin);
    const auto meet = [](const LiveRange& earlier, const LiveRange& later) { return earlier.end > later.begin; };
    if (std::ranges::adjacent_find(both, meet) != both.end()) return;
    bundles_[one] = {std::move(both), bundles_[one].uses + bundles_[other].uses};
    bundles_[other] = {};
    leaders_[other] = one;
  }

  // The ends of the ranges that a register is taken for, by their beginnings.
  std::map<Index, Index>& takenOf(const Place& place) { return taken_[indexOf(place)]; }
  static Index indexOf(const Place& place) {
    return static_cast<Index>(place.number) + (place.in == Place::In::Vector ? 16 : 0);
  }

  bool isFree(const Place& place, const Lifetime& lifetime) {
    const std::map<Index, Index>& taken = takenOf(place);
    return std::ranges::all_of(lifetime, [&](const LiveRange& range) {
      const auto after = taken.lower_bound(range.end);
      return after == taken.begin() || std::prev(after)->second <= range.begin;
    });
  }

  [[nodiscard]] std::vector<NodeId> callsDuring(const Lifetime& lifetime) const {
    std::vector<NodeId> crossed;
    for (const LiveRange& range : lifetime) {
      auto call = std::ranges::lower_bound(calls_, range.begin, {}, readingOf);
      for (; call != calls_.end() && writingOf(*call) < range.end; ++call) crossed.push_back(*call);
    }
    return crossed;
  }

  static bool isKeptByCalls(const Place& place) {
    return place.in == Place::In::General && std::ranges::count(kKeptByCalls, place.number) > 0;
  }

  // The best first.
  [[nodiscard]] std::vector<Place> choicesFor(NodeId id, bool crossesCalls) const {
    std::vector<Place> choices;
    if (isInVectors(id)) {
      for (Index i = 0; i < kVectorRegisters; ++i) choices.push_back({Place::In::Vector, i});
      return choices;
    }
    // Most instructions on integers write over their first operand.
    const NodeId first = graph_.nodes[id].inputs[0];
    const Place hint = id < 2           ? inGeneral(kArgumentRegisters[id])
                       : first == kNone ? Place{}
                                        : bundles_[leaderOf(first)].place;
    if (hint.in == Place::In::General) choices.push_back(hint);
    for (const General next : kChangedByCalls) choices.push_back(inGeneral(next));
    for (const General next : kKeptByCalls) choices.push_back(inGeneral(next));
    if (crossesCalls) std::ranges::stable_partition(choices, isKeptByCalls);
    return choices;
  }

  Place onStack(Index bytes) {
    result_.stackBytes += bytes;
    return {Place::In::Stack, result_.stackBytes - bytes};
  }

  void place(NodeId id) {
    Bundle& bundle = bundles_[id];
    const std::vector<NodeId> crossed = callsDuring(bundle.lifetime);
    double costOfSaving = 0;
    for (const NodeId call : crossed) costOfSaving += 2 * weights_[call];
    const std::vector<Place> choices = choicesFor(id, !crossed.empty());
    const auto chosen = std::ranges::find_if(choices, [&](const Place& choice) {
      return (isKeptByCalls(choice) || costOfSaving <= bundle.uses) && isFree(choice, bundle.lifetime);
    });
    if (chosen == choices.end()) {
      bundle.place = onStack(graph_.nodes[id].kind == Kind::Vector ? 32 : 8);
      return;
    }
    bundle.place = *chosen;
    for (const LiveRange& range : bundle.lifetime) takenOf(*chosen).emplace(range.begin, range.end);
    if (crossed.empty() || isKeptByCalls(*chosen)) return;
    Place& home = homes_[indexOf(*chosen)];
    if (home.in == Place::In::Nowhere) home = onStack(8);
    for (const NodeId call : crossed) result_.aroundCalls[call].push_back({*chosen, home});
  }

  const Graph& graph_;
  // Beside the nodes.
  std::vector<double> weights_;
  std::vector<NodeId> leaders_;
  std::vector<Bundle> bundles_;

  std::vector<NodeId> calls_;
  // For each register.
  std::array<std::map<Index, Index>, 32> taken_;
  std::array<Place, 32> homes_;
  Allocation result_;
};

}  // namespace

Allocation allocate(const Graph& graph) { return Allocator(graph).allocate(); }

}  // namespace arche::codegen::x64
