// It follows `Machines::offerMessage` and `Machines::advance`, for one transition in a machine of one word.
#include "engine/run/reaction_lowering.h"

#include <algorithm>
#include <bit>
#include <map>

#include "engine/program/state_set.h"
#include "engine/vm/codegen/body_lowering.h"

namespace arche {
namespace {

using codegen::NodeId;
using codegen::Operation;
using codegen::Relation;

class ReactionLowering {
 public:
  ReactionLowering(const Machine& machine, Index message, codegen::Bytecode& code, const codegen::Spaces& spaces)
      : machine_(machine),
        masks_(machine.tables.masks[0]),
        message_(message),
        code_(code),
        spaces_(spaces),
        graph_(spaces.graph) {}

  bool lower() {
    // Leaves with the same transitions to try share their code. One with none can be in no conflict.
    std::map<Candidates, std::uint64_t> leavesByCandidates;
    std::uint64_t asked = 0;
    for (std::uint64_t rest = masks_.leavesWithCandidates[kOnMessage]; rest != 0; rest &= rest - 1) {
      const Candidates candidates = candidatesOf(firstIn(0, rest));
      if (candidates.empty()) continue;
      leavesByCandidates[candidates] |= bitOf(firstIn(0, rest));
      asked |= bitOf(firstIn(0, rest));
    }
    const NodeId leaves = masked(load(setAt(Machine::kCurrentLeaves)), asked);
    if (machine_.hasRegions) {
      const NodeId others = graph_.apply(Operation::And, leaves, graph_.applyWith(Operation::Subtract, leaves, 1));
      answer(graph_.isNonZero(others), ReactionAnswer::Untouched);
    }
    for (const auto& [candidates, among] : leavesByCandidates) {
      const Index next = graph_.addLabel();
      graph_.jump(!graph_.isNonZero(masked(leaves, among)), next);
      select(candidates);
      graph_.place(next);
    }
    answer({}, ReactionAnswer::NoneEnabled);
    for (const auto& [transition, label] : firings_) {
      if (graph_.place(label)) fire(machine_.tables.transitions[transition]);
    }
    return isSound_;
  }

 private:
  using Candidates = std::vector<Index>;
  static constexpr auto kOnMessage = static_cast<std::size_t>(Occasion::Message);
  // Past this many nodes, what is left goes the usual way.
  static constexpr Index kMostNodes = 3'000;

  [[nodiscard]] Candidates candidatesOf(Index leaf) const {
    Candidates all;
    for (Index from = leaf; from != kNone;) {
      const CandidateList& list = machine_.tables.states[from].candidates[kOnMessage];
      for (Index i = list.first; i != list.end; ++i) {
        if (machine_.tables.candidates[i].message == message_) all.push_back(machine_.tables.candidates[i].number);
      }
      from = list.outer;
    }
    return all;
  }

  [[nodiscard]] Index setAt(Index which) const { return machine_.sets + which; }
  [[nodiscard]] codegen::Address inPart(Index slot) const { return spaces_.addressOf(operand(Space::Part, slot)); }
  NodeId load(Index slot) { return graph_.load(inPart(slot)); }
  NodeId masked(NodeId set, std::uint64_t mask) {
    return graph_.applyWith(Operation::And, set, static_cast<Slot>(mask));
  }
  void answer(const codegen::Test& test, ReactionAnswer what) {
    graph_.leave(test, graph_.constant(exitOf(what).bits));
  }

  void lowerBody(Index function, const codegen::Embedding& embedding) {
    isSound_ =
        isSound_ && codegen::BodyLowering::lower(code_, spaces_, code_.program.functions[function].entry, embedding);
  }

  void select(const Candidates& candidates) {
    for (const Index number : candidates) {
      const Transition& transition = machine_.transitions[number];
      if (transition.unsimulated != kNone || graph_.size() > kMostNodes) answer({}, ReactionAnswer::Untouched);
      if (!graph_.isReachable()) return;
      const auto [firing, isNew] = firings_.try_emplace(number, kNone);
      if (isNew) firing->second = graph_.addLabel();
      if (transition.guard == kNone) return void(graph_.jump({}, firing->second));
      const Index next = graph_.addLabel();
      const auto branch = [&, label = firing->second](NodeId holds) {
        graph_.jump(graph_.isNonZero(holds), label);
        graph_.jump({}, next);
      };
      lowerBody(transition.guard, {branch, exitOf(ReactionAnswer::Untouched)});
      graph_.place(next);
    }
    answer({}, ReactionAnswer::NoneEnabled);
  }

  void fire(const TransitionRow& row) {
    graph_.store(inPart(setAt(Machine::kStateSets)), graph_.constant(row.number));
    const Index firings = machine_.firings + row.number;
    graph_.store(inPart(firings), graph_.applyWith(Operation::Add, load(firings), 1));
    const NodeId active = load(setAt(Machine::kActive));
    const std::uint64_t exits = row.exits.firstMask;
    if (graph_.size() > kMostNodes) answer({}, ReactionAnswer::Selected);
    answer(graph_.isNonZero(masked(active, exits & masks_.withExitWork)), ReactionAnswer::Selected);
    if (!graph_.isReachable()) return;
    if (exits != 0) graph_.store(inPart(setAt(Machine::kActive)), masked(active, ~exits));

    const auto enter = [&](NodeId /*result*/) {
      if (row.target == kNone) return answer({}, ReactionAnswer::Stayed);
      if (row.knownEntries == 0 || (row.knownEntries & masks_.withEntryWork) != 0)
        return answer({}, ReactionAnswer::Acted);
      const NodeId after =
          graph_.applyWith(Operation::Or, load(setAt(Machine::kActive)), static_cast<Slot>(row.knownEntries));
      graph_.store(inPart(setAt(Machine::kActive)), after);
      graph_.store(inPart(setAt(Machine::kCurrentLeaves)), masked(after, masks_.leaves));
      answer({}, ReactionAnswer::Entered);
    };
    row.action == kNone ? enter(kNone) : lowerBody(row.action, {enter});
  }

  const Machine& machine_;
  const StateMasks& masks_;
  Index message_;
  codegen::Bytecode& code_;
  const codegen::Spaces& spaces_;
  codegen::GraphBuilder& graph_;
  std::map<Index, Index> firings_;  // the label of each transition
  bool isSound_ = true;
};

}  // namespace

bool lowerReaction(const Machine& machine, Index message, codegen::Bytecode& code, const codegen::Spaces& spaces) {
  return ReactionLowering(machine, message, code, spaces).lower();
}

}  // namespace arche
