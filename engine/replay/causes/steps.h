// A replay, seen as steps: a step is what one part does about one event or input, up to its next wait. This finds, for
// each, the earlier steps that it follows from. The run itself keeps none of that, so only a search for causes pays.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/replay/cursor.h"

namespace arche {

// A step's place in the replay, from 0.
using StepNumber = std::int64_t;
constexpr StepNumber kNoStep = -1;

struct Cause {
  // The nearer in this list, the more it tends to explain.
  enum class Kind : std::uint8_t {
    Sent,     // the message that the step takes
    Updated,  // last changed a value that the step changes again
    Began,    // the wait or the timeout that has ended, or the state that is left
    Wrote,    // last changed a value that the step's code may read
  };

  Kind kind = Kind::Sent;
  StepNumber step = kNoStep;
  EventNumber record = -1;  // of the message
  Index variable = kNone;   // of the step's part
};

struct ReplayStep {
  StepNumber number = kNoStep;
  Time time = 0;
  Index part = kNone;
  std::int64_t handledBefore = 0;
  EventNumber firstRecord = 0;
  std::vector<Cause> causes;
};

class StepFollower : public NumberedSink, public StepSink {
 public:
  explicit StepFollower(const Run& followed);

  // Ends the step under way.
  void endStep();
  [[nodiscard]] const ReplayStep& present() const { return step_; }
  // The step that last changed what a check reads, as far as the steps that have ended.
  [[nodiscard]] StepNumber lastChangeOf(const Probe& probe, Index part) const;

  void write(const TraceEvent& event) override;
  void afterStepOf(Index part) override;
  void stepBegins(Index part, Index event) override;
  void inputBegins(const Input& input) override;
  void taken(Index event) override;
  void scheduled(Index event) override;

 protected:
  // `event` and `input` may be null. The step before has ended by now.
  virtual void began(const Event* event, const Input* input) = 0;
  virtual void recorded(EventNumber number, const TraceEvent& event) = 0;
  virtual void changed(Index /*part*/, const Variable& /*variable*/, const Slot* /*before*/, const Slot* /*after*/) {}
  virtual void ended() {}

 private:
  struct Origin {
    StepNumber step = kNoStep;
    Time time = kNever;
    EventNumber record = -1;
  };
  // The last steps of a part, of each kind.
  struct History {
    StepNumber step = kNoStep;
    StepNumber stateChange = kNoStep;
    StepNumber fault = kNoStep;
    Health health = Health::Up;
    StepNumber message = kNoStep;  // that passed one of its ports
    std::vector<StepNumber> writes;
    std::map<Time, StepNumber> senders;  // of frames that may still wait for a bus
  };

  void begin(Index part, const Event* event, const Input* input);
  void addCause(const Cause& cause);
  void noteReadsFor(const Event& event);
  void noteReadsOf(const Transition& transition);
  void noteReadsOf(Index function);
  void noteChanges(Index part);

  const Program& program_;
  ReplayStep step_;
  bool isOpen_ = false;
  bool isFault_ = false;

  Slot passings_ = 0;
  EventNumber lastSend_ = -1;
  StepNumber lastSeverance_ = kNoStep;
  std::vector<Slot> data_;       // as the last step left it
  std::vector<Origin> origins_;  // beside the run's events
  std::vector<History> histories_;
  std::vector<std::optional<std::vector<Index>>> reads_;  // the variables that each function may read
};

}  // namespace arche
