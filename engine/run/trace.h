// What a run reports. Records are compact; text and JSON are made only for those that someone reads.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/program/values.h"

namespace arche {

enum class TraceKind : std::uint8_t { Send, State, Ignored, Drop, Input, Log, Note, Error, Drive, Push };

// | kind    | from               | to                    | subject | values                                          |
// | Send    | port; kNone: "you" | port                  | message | payload                                         |
// | Drop    | port               | port, when it is lost | message | payload                                         |
// | Input   | port               |                       | message | payload                                         |
// | State   | number of leaves   | number of leaves      |         | the leaves left, the leaves entered, transitions|
// | Ignored | port               | number of leaves      | message | the leaves, transitions whose guard was false   |
// | Log     |                    |                       | format  | the format's values; with no format, see `text` |
// | Note    | unsimulated thing  |                       | place   |                                                 |
// | Error   |                    |                       | place   |                                                 |
// | Drive   | port               |                       |         | command, target; `text` is the field            |
// | Push    |                    |                       |         | amount; `text` is the name                      |
// `values` and `text` last only for the call that hands the record over.
struct TraceEvent {
  Time time = 0;
  TraceKind kind = TraceKind::Log;
  Index part = kNone;
  Index from = kNone;
  Index to = kNone;
  Index subject = kNone;
  Time until = 0;  // a send's arrival; a pulse's end, or kNever for a step
  std::span<const Slot> values;
  std::string_view text;
};

class TraceSink {
 public:
  TraceSink() = default;
  TraceSink(const TraceSink&) = delete;
  TraceSink& operator=(const TraceSink&) = delete;
  virtual ~TraceSink() = default;

  virtual void write(const TraceEvent& event) = 0;
  // A sink that wants only notes and errors spares the run the work of the rest.
  [[nodiscard]] virtual bool wantsEverything() const { return true; }
  // An observed part (`Run::observe`) has ended a job, a transition or a stretch of its `main`. The run may be read.
  virtual void afterStepOf(Index /*part*/) {}
};

// A record as a JSON object or as a line of the text trace. `values` must know the strings of the run that wrote it.
void appendEventJson(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event);
// Without its time or a line end.
void appendEventText(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event);
// With both.
void appendTraceLine(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event);

// The names of `leaves`, joined by ", ".
void appendLeaves(std::string& out, const Machine& machine, std::span<const Slot> leaves);

}  // namespace arche
