// What a run reports. Each kind of record is a struct of numbers that refer to the Program's tables, so writing one is
// cheap. Text and JSON are made only for the records that someone reads (trace_printing.h).
#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "engine/base/basics.h"
#include "engine/base/model_terms.h"
#include "engine/program/scripted_chance.h"

namespace arche {

// A record's spans and text are borrowed from the run, and last only for the call that hands it over. `borrowed` lists
// them, for a sink that keeps records and so must copy them.
namespace trace {

// What the three records of a message share.
struct Message {
  Index from = kNone;  // a port; kNone when the user sent it
  Index to = kNone;    // a port; kNone when it goes to none
  Index message = kNone;
  Time arrival = 0;  // at `to`; for a message that is lost, when it would have arrived
  std::span<const Slot> payload;

  auto borrowed() { return std::tie(payload); }
};

struct Send : Message {
  Index bus = kNone;
  Time queued = 0;  // for that bus
};

// With None it was lost on a link, or had nowhere to go.
enum class DropCause : std::uint8_t { None, Crash, SenderCrash, Partition, Cut };

struct Drop : Message {
  DropCause cause = DropCause::None;
};

// A plant has given a sensor's reading.
struct Input : Message {};

struct StateChange {
  std::span<const Slot> leavesBefore;
  std::span<const Slot> leavesAfter;
  std::span<const Slot> transitions;  // none for a `goto` or the machine's start
  Index cause = kNone;                // the transition whose trigger began it, before any pseudostate's branch

  auto borrowed() { return std::tie(leavesBefore, leavesAfter, transitions); }
};

// No body and no transition took a message.
struct Ignored {
  Index port = kNone;
  Index message = kNone;
  std::span<const Slot> leaves;
  std::span<const Slot> declined;  // the transitions whose guards were false

  bool isLate = false;  // it replies to a `call` that is over
  Index from = kNone;   // a port; kNone when the user sent it

  auto borrowed() { return std::tie(leaves, declined); }
};

// A state holds a message back, to be offered again.
struct Deferred : Ignored {};

// The line is `text`, followed by the format with its values if there is one.
struct Log {
  std::string_view text;
  Index format = kNone;
  std::span<const Slot> values;

  auto borrowed() { return std::tie(text, values); }
};

// What notes and errors share.
struct Problem {
  Index place = kNone;
  std::string_view text;

  auto borrowed() { return std::tie(text); }
};

struct Note : Problem {
  Index unsimulated = kNone;  // when it is about something that is not simulated
};
struct Error : Problem {};

// An actuator has taken a command.
struct Drive {
  Index port = kNone;
  std::string_view field;
  double command = 0;
  double target = 0;  // where its output will settle

  auto borrowed() { return std::tie(field); }
};

struct Push {
  std::string_view source;
  double amount = 0;
  Time until = kNever;  // the end of a pulse
  // When the source is one of MuJoCo's bodies: the force, or the place that it is dragged to.
  std::span<const Slot> vector;
  bool isDrag = false;

  auto borrowed() { return std::tie(source, vector); }
};

// A thread's step is unfinished at its deadline.
struct Miss {
  Index thread = kNone;
  Time released = 0;

  static auto borrowed() { return std::tie(); }
};

struct Fault {
  FaultKind kind = FaultKind::Heal;
  Index block = kNone;       // kNone for an input
  std::string_view targets;  // joined by ", "
  std::string_view value;    // JSON, or empty

  auto borrowed() { return std::tie(targets, value); }
  template <typename Visit>
  void forEachTarget(Visit visit) const {
    for (const auto target : std::views::split(targets, std::string_view(", ")))
      visit(std::string_view(target.begin(), target.end()));
  }
};

}  // namespace trace

// In the order of TraceEvent's alternatives. The page filters by these numbers.
enum class TraceKind : std::uint8_t {
  Send,
  State,
  Ignored,
  Drop,
  Input,
  Log,
  Note,
  Error,
  Drive,
  Push,
  Deadline,
  Fault,
  Deferred
};

struct TraceEvent {
  Time time = 0;
  Index part = kNone;
  std::variant<trace::Send, trace::StateChange, trace::Ignored, trace::Drop, trace::Input, trace::Log, trace::Note,
               trace::Error, trace::Drive, trace::Push, trace::Miss, trace::Fault, trace::Deferred>
      what;

  [[nodiscard]] TraceKind kind() const { return static_cast<TraceKind>(what.index()); }

  // Each of these gives null for a record of another kind.
  template <typename Record>
  [[nodiscard]] const Record* as() const {
    return std::get_if<Record>(&what);
  }
  [[nodiscard]] const trace::Message* asMessage() const {
    if (const auto* sent = as<trace::Send>()) return sent;
    if (const auto* dropped = as<trace::Drop>()) return dropped;
    return as<trace::Input>();
  }
  [[nodiscard]] const trace::Problem* asProblem() const {
    if (const auto* note = as<trace::Note>()) return note;
    return as<trace::Error>();
  }
};

struct Input;

enum class LaneMark : std::uint8_t { Release, Miss, Skip };

// Hears of a run's schedule, which is no part of its trace. See PlatformMap for the lanes.
class LaneSink {
 public:
  // The lane may have changed, and may be read. In one instant it can change again and again.
  virtual void laneChanged(Index lane) = 0;
  virtual void laneMarked(Index lane, LaneMark mark) = 0;

 protected:
  ~LaneSink() = default;
};

// Hears how a run goes from event to event, which is no part of its trace. Events are rows of the run's pool.
class StepSink {
 public:
  // The part is about to act on the event. With kNone, it has spent the time that it asked for.
  virtual void stepBegins(Index /*part*/, Index /*event*/) {}
  virtual void inputBegins(const Input& /*input*/) {}
  // A body takes a message that was waiting.
  virtual void taken(Index /*event*/) {}
  virtual void scheduled(Index /*event*/) {}
  // What chance has decided.
  virtual void crossed(Index /*link*/, const LinkOutcome& /*crossing*/) {}
  virtual void blockBegan(Index /*block*/, Index /*choice*/) {}

 protected:
  ~StepSink() = default;
};

// The parts whose values may have changed in an instant.
struct Touched {
  std::vector<Index> parts;
  bool isAll = true;
};

enum class Progress : std::uint8_t {
  Reached,  // everything up to the time asked for is done
  Paused,   // the work budget ran out, perhaps in the middle of an instant
  Halted,   // the sink asked for that, at the end of an instant
  Ended,    // an error ended the run
};

class TraceSink {
 public:
  TraceSink() = default;
  TraceSink(const TraceSink&) = delete;
  TraceSink& operator=(const TraceSink&) = delete;
  virtual ~TraceSink() = default;

  virtual void write(const TraceEvent& event) = 0;
  // A sink that wants only notes, errors and missed deadlines spares the run the work of the rest.
  [[nodiscard]] virtual bool wantsEverything() const { return true; }
  // An observed part (`Run::observe`) has ended a job, a transition or a stretch of its `main`. The run may be read.
  virtual void afterStepOf(Index /*part*/) {}

  // Whether it wants `afterInstant`, which costs the run a little for each event.
  [[nodiscard]] virtual bool watchesInstants() const { return false; }
  // Nothing is left to do at the present time. The run may be read. True halts it there.
  virtual bool afterInstant(const Touched& /*touched*/) { return false; }

  LaneSink* lanes = nullptr;
  StepSink* steps = nullptr;
};

}  // namespace arche
