// A part's machine as it stands, read from the part's data. It gives names to the offsets that `Machine` lays out.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "engine/program/state_set.h"
#include "engine/run/state.h"

namespace arche {

// `Word` is `Slot`, or `const Slot` for a view that only reads. It is deduced from the state.
template <typename Word>
class Configuration {
 public:
  using Set = BasicStateSet<Word>;

  template <typename State>
  Configuration(State& state, const PartState& part) : Configuration(state, part, part.machine().tables.wordCount) {}
  // For a caller that has the count of words as a constant, which makes every offset below a constant too.
  template <typename State>
  Configuration(State& state, const PartState& part, Index wordCount)
      : machine_(part.machine()), data_(state.dataOf(part)), sets_(data_ + machine_.sets), wordCount_(wordCount) {}

  [[nodiscard]] Index wordCount() const { return wordCount_; }
  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const MachineTables& tables() const { return machine_.tables; }

  // States that have been entered and not yet left. In the middle of a transition, these are not a whole configuration.
  [[nodiscard]] Set active() const { return setAt(Machine::kActive); }
  // The leaves that the trace last reported, which always are. They change at one stroke, before any `on-enter`.
  [[nodiscard]] Set currentLeaves() const { return setAt(Machine::kCurrentLeaves); }
  // One word of those that have transitions to try, their own or those of a state around them.
  [[nodiscard]] std::uint64_t leavesToAsk(Index word, Occasion why) const {
    return currentLeaves().word(word) & tables().masks[word].leavesWithCandidates[static_cast<std::size_t>(why)];
  }
  // What the transition under way has yet to enter.
  [[nodiscard]] Set entering() const { return setAt(Machine::kEntering); }
  // One word of the leaves that will be active when those have been entered.
  [[nodiscard]] std::uint64_t leavesToCome(Index word) const {
    return (active().word(word) | entering().word(word)) & tables().masks[word].leaves;
  }
  // States whose transitions with no trigger are yet to be tried, and histories whose default has yet to act.
  [[nodiscard]] Set untested() const { return setAt(Machine::kUntested); }
  // The leaves that a history remembers. It keeps only the words of its parent's range.
  [[nodiscard]] Set remembered(const State& history) const {
    return {data_ + history.remembered, machine_.tables.states[history.parent].inside.wordCount()};
  }

  [[nodiscard]] Word* selected() const { return sets_ + Machine::kStateSets * wordCount_; }
  [[nodiscard]] const Transition& selected(Index i) const {
    return machine_.transitions[static_cast<Index>(selected()[i])];
  }
  [[nodiscard]] const TransitionRow& selectedRow(Index i) const {
    return tables().transitions[static_cast<std::size_t>(selected()[i])];
  }
  // The transitions that led to the branch under way, a bit each.
  [[nodiscard]] Set approach() const { return {data_ + machine_.approach, machine_.approachWords()}; }

  [[nodiscard]] Word& entryCount(Index state) const { return data_[machine_.states[state].entryCount]; }
  [[nodiscard]] Word& firings(Index transition) const { return data_[machine_.firings + transition]; }
  // Of a `when`: kArmed, or the `TransitionProgress::serial` at which it fired.
  [[nodiscard]] Word& latch(const Transition& transition) const { return data_[transition.latch]; }

  void appendCurrentLeaves(std::vector<Slot>& out) const {
    currentLeaves().forEach([&](Index leaf) { out.push_back(leaf); });
  }

 private:
  [[nodiscard]] Set setAt(Index position) const { return {sets_ + position * wordCount_, wordCount_}; }

  const Machine& machine_;
  Word* data_;
  Word* sets_;
  Index wordCount_;
};

template <typename State>
Configuration(State&, const PartState&) -> Configuration<std::conditional_t<std::is_const_v<State>, const Slot, Slot>>;

// A `when` fires as its condition becomes true, so one that has fired must be armed again. That happens when its
// condition is false, or at any entry of its source but the one that it causes itself.
constexpr Slot kArmed = 0;

}  // namespace arche
