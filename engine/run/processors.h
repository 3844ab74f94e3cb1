// CPUs: who wants a core, who has one, and for how much longer. It knows nothing of what an activity does once its time
// is spent. A core changes hands only in `choose`, at the end of an instant.
#pragma once

#include <span>
#include <vector>

#include "engine/run/scheduler.h"

namespace arche {

class Processors {
 public:
  Processors(const Executable& executable, RunState& state, Tracer& tracer, Scheduler& scheduler)
      : program_(executable.program),
        map_(executable.platformMap),
        state_(state),
        platform_(state.platform),
        tracer_(tracer),
        scheduler_(scheduler) {}

  // The activity that a part's task counts as now. The part must take time.
  [[nodiscard]] Index activityOf(const PartState& part, TaskKind task) const;

  // It has come, and goes behind its equals.
  void takePlace(Index activity);
  // It needs a core for `time`. One that has just spent some keeps its core and its place.
  void spend(Index activity, Time time);
  // It needs none for now, but keeps its place and whatever it has left to spend.
  void pause(Index activity);
  // The opposite, if it has some left.
  void goOn(Index activity);
  // It is over or it waits, and loses its place.
  void leave(Index activity);
  void leave(const PartState& part, TaskKind task);

  // A job enters or leaves the mailbox of a part that takes time. The part's present job is as urgent as any there.
  void addWaiter(const PartState& part, Index event);
  void removeWaiter(const PartState& part, Index event);
  // One leaves it that will be no job, since a body has taken its message.
  void withdrawWaiter(const PartState& part, Index event);
  // For when the part's job and its `main` may have come to stand in each other's way, or no longer do.
  void rankAgain(const PartState& part);

  // Clears the alarms of now, and gives their cores in the order in which they were set.
  std::span<const Index> takeAlarms();
  // For each of those. Gives the activity if it has spent all, and kNone if only its slice is over.
  Index endStretch(Index core);
  void choose();

 private:
  [[nodiscard]] Urgency urgencyOfThread(Index thread) const;
  [[nodiscard]] Urgency urgencyOfJob(const Event& event) const;
  [[nodiscard]] Urgency urgencyWithWaiters(const PartState& part) const;
  [[nodiscard]] std::int64_t rankOf(Index activity) const;
  void enlist(Index activity);
  void delist(Index activity);
  void move(Index activity, Precedence precedence);
  void forgetWaiter(const PartState& part, Index event);
  void askToChoose(Index cpu);

  void sortRinging();

  void chooseOn(Index cpu);
  void pick(Index cpu);
  void give(Index core, Index activity, const Cpu& cpu);
  void start(Index core, Index activity, Time switchTime);
  void count(Index core);
  void stop(Index core);
  void tellOf(Index activity);

  const Program& program_;
  const PlatformMap& map_;
  RunState& state_;
  PlatformState& platform_;
  Tracer& tracer_;
  Scheduler& scheduler_;

  // Working memory.
  std::vector<Index> ringing_;
  std::vector<Index> picked_;  // for each core of one CPU
  std::vector<Index> unpinned_;
};

}  // namespace arche
