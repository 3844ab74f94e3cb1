// The transition engine: one for every machine, flat or nested, with regions and history or without. It follows the
// tables in program/machine_tables.h.
//
// Any `on-exit`, action or `on-enter` may wait or run `goto`. So before each body the engine saves its progress in the
// part, and it can be asked to go on from there at any later time.
#pragma once

#include <span>
#include <vector>

#include "engine/run/bodies.h"
#include "engine/run/configuration.h"

namespace arche {

class Machines {
 public:
  Machines(const Program& program, RunState& state, Tracer& tracer, Scheduler& scheduler, Bodies& bodies)
      : program_(program), state_(state), tracer_(tracer), scheduler_(scheduler), bodies_(bodies) {}

  // These begin a transition, if one is enabled. `testWhens` gives whether one was.
  void start(PartState& part);
  void timeOut(PartState& part, Index transition);
  bool testWhens(PartState& part);
  // Abandons any transition under way.
  void goTo(PartState& part, Index target);

  // Leaves every state at once, with no `on-exit` and no record, and forgets every history.
  void halt(PartState& part);

  // Takes the transition under way to its end, or gives false when one of its bodies stops to wait or to run `goto`.
  // By its end another may have begun: a pseudostate's branch, or a transition with no trigger.
  bool advance(PartState& part);

  // Selects the transitions that a message fires, and may go on to `advance` them.
  enum class Reaction : std::uint8_t { None, Fired, BodyStopped, Deferred };
  Reaction offerMessage(PartState& part, const Inlet& inlet);
  // For a message that some state defers. It only selects.
  Reaction offerOrDefer(PartState& part, Index message);
  // Whether an active state does.
  [[nodiscard]] bool defers(const PartState& part, Index message) const;

  // Those whose guards declined the last message offered. They are kept only for a sink that wants everything.
  [[nodiscard]] std::span<const Slot> declined() const { return declined_; }
  // The `when` transitions from active states, in the order written. The list lasts until this is next called.
  std::span<const Index> activeWhens(const PartState& part);

 private:
  using Phase = TransitionProgress::Phase;

  // The common steps hand a Sets on, so that they need not find the part's data again.
  using Sets = Configuration<Slot>;

  // The engine loops over the words of a set of states, and over the transitions under way. Nearly always there is one
  // of each. So it is compiled twice, and with UsualSizes the compiler takes the loops out.
  struct AnySizes {
    Index count;  // of the transitions

    static Index word(Index which) { return which; }
    static const TransitionRow& row(Sets sets, Index i) { return sets.selectedRow(i); }
    static std::uint64_t knownEntries() { return 0; }
  };
  struct UsualSizes {
    const TransitionRow& only;
    Index count = 1;

    static Index word(Index /*which*/) { return 0; }
    [[nodiscard]] const TransitionRow& row(Sets /*sets*/, Index /*i*/) const { return only; }
    [[nodiscard]] std::uint64_t knownEntries() const { return only.knownEntries; }
  };

  // selection.cpp: which transitions fire.
  template <Occasion Why>
  bool select(PartState& part, Index message = kNone);
  template <Occasion Why>
  const TransitionRow* selectFromLeaf(PartState& part, Sets sets, Index leaf, Index message, bool hasRivals);
  template <Occasion Why>
  const TransitionRow* firstEnabled(PartState& part, Sets sets, const CandidateList& list, Index message);
  Reaction offerByTables(PartState& part, const Inlet& inlet);
  Reaction followReaction(PartState& part, const Inlet& inlet, vm::Exit exit);
  bool offerToEveryLeaf(PartState& part, Index message);
  bool isFirstTry(const Machine& machine, Index state);
  bool guardHolds(PartState& part, Index index);
  void add(PartState& part, Index transition);
  void armFalseWhens(PartState& part);
  static void selectOnly(PartState& part, Sets sets, Index transition);
  bool selectBranch(PartState& part, Index pseudostate);
  void selectUntriggered(PartState& part);

  // joins.cpp: final states, and the transitions `on done`.
  void noteDone(PartState& part, Index finalState);
  bool selectJoin(PartState& part);

  // transition.cpp: exits, actions and entries.
  static void beginExits(TransitionProgress& progress);
  template <typename Sizes>
  bool advance(PartState& part, Sets sets, Sizes sizes);
  bool advanceAnySize(PartState& part);
  template <typename Sizes>
  bool exitStates(PartState& part, Sets sets, Sizes sizes);
  template <typename Sizes>
  bool exitRange(PartState& part, Sets sets, const StateRange& range);
  bool exit(PartState& part, Index state);
  template <typename Sizes>
  bool runActions(PartState& part, Sets sets, Sizes sizes);
  template <typename Sizes>
  bool markTargets(PartState& part, Sets sets, Sizes sizes);
  void commitLeaves(PartState& part, Sets sets);
  void traceChange(const PartState& part);
  template <typename Sizes>
  bool enterStates(PartState& part, Sets sets);
  bool enter(PartState& part, Index index);
  void startTriggers(PartState& part, Index entered, Index source);
  void startTimer(PartState& part, Index entered, Index transition);
  void finish(PartState& part);

  // targets.cpp: what a transition enters.
  void markGoto(PartState& part);
  void markTarget(PartState& part, Index target);
  void markHistory(PartState& part, Index history);
  void markPath(PartState& part, Index state);
  bool completeTargets(PartState& part);
  Index markDefaults(PartState& part);
  Index markDefaultsInside(PartState& part, Index index);
  void unmarkInside(PartState& part, Index outer);
  void recoverFromChoice(PartState& part, Index choice);

  const Program& program_;
  RunState& state_;
  Tracer tracer_;
  Scheduler& scheduler_;
  Bodies& bodies_;

  // Working memory, which holds nothing from one event to the next.
  std::vector<Slot> tried_;  // a set of states
  bool hasTried_ = false;
  std::vector<Slot> declined_;
  std::vector<Index> whens_;
  std::vector<Slot> leavesBefore_;
  std::vector<Slot> leavesAfter_;
};

}  // namespace arche
