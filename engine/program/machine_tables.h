// What the compiler works out about a machine, so that a run looks things up where it would otherwise search. The
// tables follow from the states and transitions alone, so they are not stored: loading a Program makes them again.
// Their size is in proportion to the machine's, however deep it is and however many regions it has.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

struct Machine;

// Why a machine looks for transitions. Timeouts are not here, since each names its own transition.
enum class Occasion : std::uint8_t { Message, When, Entry };
constexpr std::size_t kOccasions = 3;

// The transitions to try first from a state, on one occasion. They are those of `source`, which is the nearest state
// around it, itself included, that has any.
struct CandidateList {
  Index source = kNone;
  Index first = 0;  // in `MachineTables::candidates`
  Index end = 0;
  Index outer = kNone;    // the state whose list is tried next
  bool isShared = false;  // `source` has regions inside it, so several active leaves may lead to it
};

// The states inside one state, as a run of words in a set of states. When that is one word, the masks are the same.
struct StateRange {
  Index firstWord = 0;
  Index lastWord = 0;
  std::uint64_t firstMask = 0;
  std::uint64_t lastMask = 0;

  [[nodiscard]] Index wordCount() const { return lastWord + 1 - firstWord; }
  [[nodiscard]] std::uint64_t maskOf(Index word) const {
    if (word == firstWord) return firstMask;
    return word == lastWord ? lastMask : ~std::uint64_t{0};
  }
};

// The states from `first` up to `end`, of which there is at least one.
StateRange rangeOf(Index first, Index end);

struct alignas(128) StateRow {
  std::array<CandidateList, kOccasions> candidates;
  StateRange inside;  // of a state that has any
  // The state and those around it, as far as they are in its word; and the next state around it, in an earlier word.
  std::uint64_t path = 0;
  Index pathGoesOn = kNone;
  Index fallback = kNone;  // of a history: what it leads to while it remembers nothing
};

// When a transition is taken, and what that comes to.
struct alignas(64) TransitionRow {
  Index number = kNone;  // in the machine's transitions
  Index message = kNone;
  StateRange exits;  // the inside of its domain; no state at all when it has no target
  // What it enters, where that needs no working out: a leaf and the states on the way to it, with no regions or
  // pseudostates among them, in a machine of one word. Otherwise none.
  std::uint64_t knownEntries = 0;
  Index target = kNone;
  Index action = kNone;
  bool isConditional = false;  // it has a guard, or is never taken
  // As in SCXML, the action of a history's default runs after its parent's `on-enter`. A default that leads to a choice
  // is the exception, since the choice's guards must see its effects.
  bool actsOnEntry = false;
};

// One word of each of the machine's constant sets of states. With these, 64 states are entered or left at a stroke, and
// only those that have something to do are visited.
struct alignas(64) StateMasks {
  std::uint64_t leaves = 0;
  std::array<std::uint64_t, kOccasions> leavesWithCandidates{};
  std::uint64_t withExitWork = 0;   // an `on-exit`, or a history to fill
  std::uint64_t withEntryWork = 0;  // an `on-enter`, triggers to start, or the action of a history's default before it
  std::uint64_t withWhens = 0;
};

struct MachineTables {
  std::vector<StateMasks> masks;  // as many as a set of states has words
  std::vector<StateRow> states;
  std::vector<TransitionRow> transitions;
  std::vector<TransitionRow> candidates;  // copies of those, in the order that they are tried
  Index wordCount = 0;
  bool hasWhens = false;
  bool hasUntriggered = false;  // or it has joins, which are tried with them
  bool hasJoins = false;
  bool hasDeferrals = false;
};

MachineTables tabulate(const Machine& machine);

}  // namespace arche
