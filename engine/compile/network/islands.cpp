// Cuts a solved network into islands that can step apart. Two things share an island when one formula reads both. Time,
// constants and inputs join nothing, so circuits on one ground or one ideal supply stay apart. Nor does a plain sum
// that nothing reads, such as that supply's current: it becomes a Total.
#include "engine/compile/network/islands.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "engine/compile/network/island_writer.h"
#include "engine/compile/network/start.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

// What only one island can work out.
constexpr unsigned kOnIsland = kOnUnknowns | kOnConditions | kOnGaps | kOnDelays;
constexpr Index kSeveral = kNone - 1;

class Partition {
 public:
  Partition(Assembly& assembly, Equations& equations)
      : program_(assembly.program), equations_(equations), graph_(equations.graph) {}

  std::vector<IslandPlan> cut() {
    forEachMember([this](auto /*list*/, Index /*number*/, Node anchor, const std::vector<Node>& nodes) {
      for (const Node node : nodes) unite(anchor, join(node));
    });
    joinOutputs();
    forEachMember([this](auto list, Index number, Node anchor, const std::vector<Node>& /*nodes*/) {
      (plans_[islandOf(anchor)].*list).push_back(number);
    });
    placeOutputs();
    return std::move(plans_);
  }

 private:
  // Gives `visit` the list that a member goes in, its number, a node that stands for it, and the nodes that it reads.
  template <typename Visit>
  void forEachMember(Visit visit) {
    for (Index i = 0; i < equations_.unknowns.size(); ++i) {
      if (equations_.unknowns[i].isState())
        visit(&IslandPlan::states, i, graph_.unknown(i), {equations_.valueOf(equations_.unknowns[i].derivative)});
    }
    for (Index i = 0; i < equations_.loops.size(); ++i) {
      std::vector<Node> nodes = equations_.loops[i].residuals;
      for (const Index unknown : equations_.loops[i].unknowns) nodes.push_back(graph_.unknown(unknown));
      visit(&IslandPlan::loops, i, nodes.back(), nodes);
    }
    for (Index i = 0; i < equations_.conditions.size(); ++i) {
      visit(&IslandPlan::conditions, i, graph_.condition(i),
            {equations_.resolved(equations_.conditions[i].argument), graph_.condition(i, Condition::kIsAtZero)});
    }
    for (Index i = 0; i < equations_.list.size(); ++i) {
      const Equation& equation = equations_.list[i];
      if (equation.timesDifferentiated == 0) continue;
      std::vector<Node> nodes = ordersOf(equation.gap);
      for (const Index unknown : graph_.unknownsIn(equation.residual)) nodes.push_back(equations_.valueOf(unknown));
      if (equation.isProjected) nodes.push_back(equations_.resolved(equation.residual));
      visit(&IslandPlan::constraints, i, nodes.front(), nodes);
    }
    for (Index i = 0; i < equations_.inputs.size(); ++i) {
      const auto [argument, rate] = std::pair(equations_.inputs[i].argument, equations_.inputs[i].rate);
      if (argument == kNone) continue;
      std::vector<Node> nodes = ordersOf(i);
      nodes.push_back(equations_.resolved(argument));
      if (rate != kNone) nodes.push_back(equations_.resolved(rate));
      visit(&IslandPlan::inputs, i, nodes.front(), nodes);
    }
    for (Index i = 0; i < equations_.initial.size(); ++i) {
      const Node residual = equations_.resolved(equations_.initial[i].residual);
      visit(&IslandPlan::initialEquations, i, residual, {residual});
    }
  }

  std::vector<Node> ordersOf(Index input) {
    std::vector<Node> nodes;
    for (Index order = 0; order <= equations_.inputs[input].highestOrder; ++order)
      nodes.push_back(equations_.input(input, order));
    return nodes;
  }

  void grow() {
    const Index known = sizeOf(leaders_);
    leaders_.resize(graph_.size());
    std::iota(leaders_.begin() + known, leaders_.end(), known);
    readers_.resize(graph_.size(), kNone);
    islands_.resize(graph_.size(), kNone);
  }

  Node leaderOf(Node node) {
    if (node >= leaders_.size()) grow();
    while (leaders_[node] != node) node = leaders_[node] = leaders_[leaders_[node]];
    return node;
  }

  void unite(Node a, Node b) {
    if (a == kNone || b == kNone) return;
    a = leaderOf(a);
    b = leaderOf(b);
    leaders_[std::max(a, b)] = std::min(a, b);
  }

  // Unites all that the node reads. Gives the node, or kNone if any island could work it out.
  Node join(Node root) {
    grow();
    const bool isOwned = graph_.dependsOn(root, kOnIsland);
    if (!isOwned) return kNone;
    for (const Node node : graph_.cone({&root, 1}, [this](Node any) { return readers_[any] == kNone; })) {
      readers_[node] = root;
      graph_.forEachOperand(node, [&](Node operand) {
        if (graph_.dependsOn(operand, kOnIsland)) unite(node, operand);
      });
    }
    return root;
  }

  Index islandOf(Node node) {
    const Node leader = leaderOf(node);
    if (islands_[leader] == kNone) {
      islands_[leader] = sizeOf(plans_);
      plans_.emplace_back();
    }
    return islands_[leader];
  }

  [[nodiscard]] bool isSum(Node node) const {
    return graph_[node].kind == NodeKind::Sum || graph_[node].kind == NodeKind::Kept;
  }

  // For each sum that only outputs have, the leader of all its terms: kSeveral if they have no one.
  void findHomes(const std::vector<Node>& sums) {
    for (const Node sum : sums) {
      Node home = kNone;
      graph_.forEachOperand(sum, [&](Node operand) {
        const Node other = homeOf(operand);
        if (other != kNone) home = home == kNone || home == other ? other : kSeveral;
      });
      homes_[sum] = home;
    }
  }

  Node homeOf(Node node) {
    if (!graph_.dependsOn(node, kOnIsland)) return kNone;
    const auto found = homes_.find(node);
    return found != homes_.end() ? found->second : leaderOf(node);
  }

  void joinOutputs() {
    const std::vector<Index>& watchers = program_.network.watchers;
    std::vector<Node> values;
    std::vector<Node> lastOfPart(program_.parts.size(), kNone);
    for (const auto& [slot, unknown] : equations_.unknownAtSlot) {
      values.push_back(equations_.valueOf(unknown));
      // A guard is searched along one island's steps.
      const Index part = equations_.unknowns[unknown].part;
      if (!std::ranges::binary_search(watchers, part) || join(values.back()) == kNone) continue;
      unite(std::exchange(lastOfPart[part], values.back()), values.back());
    }
    grow();
    std::vector<Node> formulas;
    const std::vector<Node> sums = graph_.cone(values, [&](Node node) {
      const bool isOpen = readers_[node] == kNone && graph_.dependsOn(node, kOnIsland);
      if (isOpen && !isSum(node)) formulas.push_back(node);
      return isOpen && isSum(node);
    });
    for (const Node formula : formulas) join(formula);
    findHomes(sums);

    // Sums that build on each other, as the currents along a bus do, would take the square of their number to spell
    // out.
    std::int64_t budget = 1000 + 20 * std::int64_t{sizeOf(values)};
    for (const Node value : values) {
      if (budget >= 0 && homeOf(value) == kSeveral) budget -= sizeOf(termsOfTotal(value));
    }
    if (budget >= 0) return;
    for (const Node value : values) join(value);
    homes_.clear();
  }

  // Each term lies in one island, or in none.
  std::vector<Term> termsOfTotal(Node total) {
    std::vector<Term> terms;
    for (std::map<Node, double> open{{total, 1}}; !open.empty();) {
      const auto last = open.extract(std::prev(open.end()));
      if (homeOf(last.key()) != kSeveral) {
        terms.push_back({last.key(), last.mapped()});
      } else if (graph_[last.key()].kind == NodeKind::Kept) {
        open[graph_[last.key()].a] += last.mapped();
      } else {
        for (const Term& term : graph_[last.key()].terms) open[term.at] += last.mapped() * term.factor;
      }
    }
    return terms;
  }

  void addTotal(Index unknown) {
    std::map<Index, std::vector<Term>> byIsland;
    std::vector<Term> free;
    for (const Term& term : termsOfTotal(equations_.valueOf(unknown)))
      (homeOf(term.at) == kNone ? free : byIsland[islandOf(homeOf(term.at))]).push_back(term);
    byIsland.begin()->second.insert(byIsland.begin()->second.end(), free.begin(), free.end());
    Total total{equations_.unknowns[unknown].slot, equations_.unknowns[unknown].part};
    for (const auto& [island, terms] : byIsland) {
      // Until the island's code is written, `at` counts its shares.
      total.shares.push_back({island, sizeOf(plans_[island].shares), 1});
      plans_[island].shares.push_back(graph_.sum(terms));
    }
    program_.network.totals.push_back(std::move(total));
  }

  // For a value that any island could work out: one that has its part, else one that reads the same things.
  Index islandFor(Index part, Node value) {
    if (partIslands_[part] != kNone) return partIslands_[part];
    grow();
    Node reader = kNone;
    const std::vector<Node> unread = graph_.cone({&value, 1}, [&](Node node) {
      const bool isTelling = node != Graph::kTime && graph_.dependsOn(node, kOnData | kOnTime);
      if (isTelling && reader == kNone) reader = readers_[node];
      return isTelling && readers_[node] == kNone;
    });
    for (const Node node : unread) readers_[node] = reader == kNone ? value : reader;
    return partIslands_[part] = islandOf(reader == kNone ? value : reader);
  }

  void addWatcher(Index part) {
    if (partIslands_[part] == kNone) {
      partIslands_[part] = sizeOf(plans_);
      plans_.emplace_back();
    }
    IslandPlan& plan = plans_[partIslands_[part]];
    plan.watchers.push_back(part);
    // Its guards may read an actuator's output, which no equation does.
    for (Index port = program_.parts[part].firstPort; port < program_.ports.size() && program_.ports[port].part == part;
         ++port) {
      for (const PortMessage& listed : program_.definitionOf(port).receives) {
        for (const DeviceNumber& number : listed.numbers) {
          const Index slot = program_.ports[port].data + number.inPort;
          if (Drive::load(&program_.data[slot]).lag == 0) continue;
          plan.inputs.push_back(equations_.addInput({kOnData | kOnTime, part, program_.ports[port].path, slot}));
        }
      }
    }
  }

  void placeOutputs() {
    partIslands_.assign(program_.parts.size(), kNone);
    std::vector<Index> free;
    for (const auto& [slot, unknown] : equations_.unknownAtSlot) {
      const Node home = homeOf(equations_.valueOf(unknown));
      if (home == kSeveral) addTotal(unknown);
      if (home == kNone) free.push_back(unknown);
      if (home == kSeveral || home == kNone) continue;
      const Index island = partIslands_[equations_.unknowns[unknown].part] = islandOf(home);
      plans_[island].outputs.push_back(unknown);
    }
    for (const Index part : program_.network.watchers) addWatcher(part);
    for (const Index unknown : free) {
      const Unknown& which = equations_.unknowns[unknown];
      const Node value = equations_.valueOf(unknown);
      // A state may be assigned to, or have a start value to check, even where a source leaves it no choice.
      if (const std::optional<double> constant = graph_.constantOf(value); constant && !which.isUnderDer) {
        program_.data[which.slot] = floatSlot(*constant + 0.0);
      } else {
        const Index island = islandFor(which.part, value);
        plans_[island].outputs.push_back(unknown);
      }
    }
    for (IslandPlan& plan : plans_) std::ranges::sort(plan.outputs);
  }

  Program& program_;
  Equations& equations_;
  Graph& graph_;
  std::vector<IslandPlan> plans_;
  std::vector<Index> partIslands_;
  std::unordered_map<Node, Node> homes_;
  // Beside the graph's nodes.
  std::vector<Node> leaders_;
  std::vector<Node> readers_;  // the first root that was seen to read it
  std::vector<Index> islands_;
};

}  // namespace

void buildIslands(Assembly& assembly, Equations& equations, bool startsSteady) {
  Network& network = assembly.program.network;
  const std::vector<IslandPlan> plans = Partition(assembly, equations).cut();
  network.islands.resize(plans.size());
  IslandWriter writer(assembly, equations);
  std::vector<std::vector<Index>> sharePlaces;
  for (Index i = 0; i < plans.size(); ++i) {
    writer.write(plans[i], network.islands[i]);
    std::vector<Index>& places = sharePlaces.emplace_back();
    for (const Node share : plans[i].shares) places.push_back(writer.at(share));
    findStart(assembly, equations, writer, plans[i], startsSteady);
  }
  for (Total& total : network.totals) {
    for (Total::Share& share : total.shares) share.at = sharePlaces[share.island][share.at];
  }

  const Blame blame(assembly, equations);
  for (Index unknown = 0; unknown < equations.unknowns.size(); ++unknown) {
    if (equations.unknowns[unknown].isState() && equations.unknowns[unknown].order == 0)
      network.stateNames.push_back(blame.nameOf(unknown));
  }
}

}  // namespace arche
