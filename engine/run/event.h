// The things that can be scheduled. Each kind is a small struct of its own, and an Event holds one of them by value, so
// events can be pooled and copied with the run.
#pragma once

#include <cstdint>
#include <variant>

#include "engine/base/basics.h"

namespace arche {

// A part has two threads of control: the job that it is doing, and its `main`.
enum class TaskKind : std::uint8_t { Job, Main };

namespace event {

// A message reaches a port.
struct Arrival {
  static constexpr Index kTickets = 1U << 30U;

  Index port = kNone;
  Index inlet = kNone;  // which message it is, and what the port does with it (executable.h)
  Index payload = 0;    // a block of the heap
  Index route = kNone;  // the way it came; kNone when it came from outside the model
  // Bits, so that an Event fills half a cache line.
  bool isReply : 1 = false;  // it went along that route backwards
  bool wasHeld : 1 = false;  // it has arrived already, at a frozen part
  Index ticket : 30 = 0;     // of the `call` that it is, or that it replies to
};

// The delay of an `after` has passed. It counts only while the same entry of `state` lasts.
struct Timeout {
  Index transition = kNone;
  Index state = kNone;
  Index generation = 0;  // how often the state had been entered
};

// A task's wait is over. It counts only while the task is still in that same wait.
struct Resume {
  TaskKind task = TaskKind::Job;
  Index generation = 0;
};

// These three count only in the life of the part that they were scheduled in, which a crash ends.
struct StartMachine {
  Index life = 0;
};
struct StartMain {
  Index life = 0;
};

// A thread's period has come round, which starts a ThreadStep unless the last one is unfinished.
struct ThreadRelease {
  Index thread = kNone;
  Index life = 0;
};

struct ThreadStep {
  Index thread = kNone;
};

// `main` has run `goto`. The transition is a job, so it waits its turn.
struct GotoFromMain {
  Index state = kNone;
};

// Something outside the part has changed what its `when` conditions read.
struct TestWhens {};
// The job of taking the transitions whose `when` has come true. It also stands in for a message that is deferred.
struct WhenFired {};

// The rest are the platform's.

struct Deadline {
  Index thread = kNone;
  Index release = 0;  // how often the thread had been released
};
struct FrameEnd {
  Index channel = kNone;
};
// It does nothing but open its instant, at whose end cores and buses choose.
struct Choice {};
struct FaultBegins {
  Index block = kNone;
  Index choice = kNone;  // of its targets; kNone leaves that to chance
};
struct FaultEnds {
  Index block = kNone;
  Index choice = 0;
};

}  // namespace event

struct Event {
  Index part = kNone;
  Index next = kNone;  // in the EventList that it is in
  std::variant<event::Arrival, event::Timeout, event::Resume, event::StartMachine, event::StartMain,
               event::ThreadRelease, event::ThreadStep, event::GotoFromMain, event::TestWhens, event::WhenFired,
               event::Deadline, event::FrameEnd, event::Choice, event::FaultBegins, event::FaultEnds>
      what;

  // Null when it is of another kind.
  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&what);
  }
  // Whether it is the part itself that acts on it, and not the platform or the clock of a thread.
  [[nodiscard]] bool isPartsOwn() const {
    return as<event::Timeout>() != nullptr || as<event::Resume>() != nullptr || as<event::StartMachine>() != nullptr ||
           as<event::StartMain>() != nullptr || as<event::ThreadStep>() != nullptr;
  }
};

}  // namespace arche
