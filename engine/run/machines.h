// The transition engine: one for every machine, flat or nested, with regions and history or without. It follows the
// tables in program/machine_tables.h.
//
// Any `on-exit`, action or `on-enter` may wait or run `goto`, so the engine never runs one. It hands each back from
// `nextBody`, with its progress saved in the part, and can be asked to go on at any later time. Guards and delays
// answer at once, so it runs those itself.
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

  // These begin a transition. Those that give a bool say whether one was enabled.
  void start(PartState& part);
  bool offerMessage(PartState& part, Index message);
  void timeOut(PartState& part, Index transition);
  bool testWhens(PartState& part);
  // Abandons any transition under way.
  void goTo(PartState& part, Index target);

  // Takes the transition under way as far as its next body, and gives that function. Gives kNone once the machine has
  // settled, which is after any transitions with no trigger that follow.
  Index nextBody(PartState& part);

  // Those whose guards declined the last message offered. They are kept only for a sink that wants everything.
  [[nodiscard]] std::span<const Slot> declined() const { return declined_; }
  // The `when` transitions from active states, in the order written. The list lasts until this is next called.
  std::span<const Index> activeWhens(const PartState& part);

 private:
  using Phase = TransitionProgress::Phase;

  // selection.cpp: which transitions fire.
  template <Occasion Why>
  bool select(PartState& part, Index message = kNone);
  template <Occasion Why>
  void selectFromLeaf(PartState& part, Index leaf, Index message);
  template <Occasion Why>
  Index firstEnabled(PartState& part, const CandidateList& list, Index message);
  bool isFirstTry(const Machine& machine, Index state);
  bool guardHolds(PartState& part, const Transition& transition);
  bool winsConflicts(PartState& part, const Transition& added);
  void armFalseWhens(PartState& part);
  void selectOnly(PartState& part, Index transition);
  void fireSelected(PartState& part);
  bool selectBranch(PartState& part, Index pseudostate);
  void selectUntriggered(PartState& part);

  // transition.cpp: exits, actions and entries.
  static void beginExits(TransitionProgress& progress);
  Index nextExit(PartState& part);
  Index nextExitInside(PartState& part, Index domain);
  void fillHistories(const PartState& part, Index state);
  Index nextAction(PartState& part);
  void commitLeaves(PartState& part);
  Index nextEntry(PartState& part);
  Index enter(PartState& part, Index state);
  void startTriggers(PartState& part, Index entered, Index source);
  void startTimer(PartState& part, Index entered, Index transition);
  void finish(PartState& part);

  // targets.cpp: what a transition enters.
  void resolveTargets(PartState& part);
  void markGoto(PartState& part);
  void markTarget(PartState& part, Index target);
  void markHistory(PartState& part, Index history);
  void markPath(PartState& part, Index state);
  Index markDefaults(PartState& part);
  Index markDefaultsInside(PartState& part, Index state);
  void unmarkInside(PartState& part, Index outer);
  bool passThrough(PartState& part, Index pseudostate);
  void recoverFromChoice(PartState& part, Index choice);

  const Program& program_;
  RunState& state_;
  Tracer& tracer_;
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
