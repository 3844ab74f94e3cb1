// Two visitors of a record, with one function for each kind in each.
#include "engine/run/trace_printing.h"

#include <array>

#include "engine/base/json_writer.h"
#include "engine/base/text.h"

namespace arche {
namespace {

// Turns a record's numbers into names.
struct RecordNames {
  const Program& program;
  const ValuePrinter& values;
  const TraceEvent& event;

  [[nodiscard]] const std::string& part() const { return program.parts[event.part].path; }
  [[nodiscard]] const Machine& machine() const { return program.componentOf(event.part).machine; }
  [[nodiscard]] std::string_view portPath(Index port) const {
    return port == kNone ? std::string_view("you") : std::string_view(program.ports[port].path);
  }
  [[nodiscard]] std::string_view portName(Index port) const { return portPath(port).substr(part().size() + 1); }
};

struct DropWords {
  std::string_view fault;
  std::string_view text;
};

DropWords wordsFor(trace::DropCause cause) {
  constexpr auto kWords = std::to_array<DropWords>({{"", "lost on the link"},
                                                    {"crash", "the receiver has crashed"},
                                                    {"crash", "the sender has crashed"},
                                                    {"partition", "a partition is in the way"},
                                                    {"cut", "the way is cut"}});
  return kWords[static_cast<std::size_t>(cause)];
}

class RecordJson : RecordNames {
 public:
  RecordJson(JsonWriter& json, const RecordNames& names) : RecordNames(names), json_(json) {}

  void operator()(const trace::Message& record) {
    const Message& message = program.messages[record.message];
    json_.key("from").value(portPath(record.from));
    if (record.to != kNone) json_.key("to").value(portPath(record.to));
    json_.key("msg").value(message.name);
    values.appendJson(json_.key("payload").next(), message.type, record.payload.data());
    if (event.kind() == TraceKind::Send) json_.key("arrive").exactInteger(record.arrival);
    if (const auto* sent = event.as<trace::Send>(); sent != nullptr && sent->bus != kNone) {
      json_.key("bus").value(program.platform.buses[sent->bus].name);
      json_.key("queued").exactInteger(sent->queued);
    }
    if (const auto* dropped = event.as<trace::Drop>(); dropped != nullptr && dropped->cause != trace::DropCause::None)
      json_.key("fault").value(wordsFor(dropped->cause).fault);
  }

  void operator()(const trace::StateChange& record) {
    json_.key("part").value(part());
    appendLeavesJson(json_.key("from").next(), machine(), record.leavesBefore);
    appendLeavesJson(json_.key("to").next(), machine(), record.leavesAfter);
    const std::string_view untriggered = record.leavesBefore.empty() ? "" : "goto";
    json_.key("trigger").valueOrNull(record.cause == kNone ? untriggered
                                                           : machine().transitions[record.cause].triggerText);
  }

  void operator()(const trace::Ignored& record) {
    json_.key("part").value(part());
    json_.key("port").value(portName(record.port));
    json_.key("msg").value(program.messages[record.message].name);
    appendLeavesJson(json_.key("state").next(), machine(), record.leaves);
    json_.key("from").value(portPath(record.from));
  }

  void operator()(const trace::Log& record) {
    json_.key("part").value(part());
    json_.key("text").value(logText(program, values, record));
  }

  void operator()(const trace::Problem& record) {
    json_.key("part").value(part());
    json_.key("text").value(record.text);
    json_.key("at").value(program.placeText(record.place));
  }

  void operator()(const trace::Drive& record) {
    json_.key("part").value(part());
    json_.key("port").value(portName(record.port));
    json_.key("field").value(record.field);
    json_.key("command").value(record.command);
    json_.key("target").value(record.target);
  }

  void operator()(const trace::Push& record) {
    json_.key("name").value(record.source);
    json_.key("amount").value(record.amount);
    json_.key("duration");
    record.until == kNever ? json_.null() : json_.exactInteger(record.until - event.time);
    if (!record.vector.empty()) writeFloats(json_.key(record.isDrag ? "to" : "force"), record.vector);
  }

  void operator()(const trace::Miss& record) {
    json_.key("thread").value(program.threads[record.thread].name);
    json_.key("part").value(part());
    json_.key("released").exactInteger(record.released);
  }

  void operator()(const trace::Fault& record) {
    json_.key("fault").value(nameOf(record.kind));
    json_.key("part").value(part());
    json_.key("targets").beginArray();
    record.forEachTarget([this](std::string_view target) { json_.value(target); });
    json_.endArray();
    if (!record.value.empty()) json_.key("value").next() += record.value;
    json_.key("block");
    record.block == kNone ? json_.null() : json_.value(program.platform.faults[record.block].name);
  }

 private:
  JsonWriter& json_;
};

class RecordText : RecordNames {
 public:
  RecordText(std::string& out, const RecordNames& names) : RecordNames(names), out_(out) {}

  void operator()(const trace::Message& record) {
    const Message& message = program.messages[record.message];
    out_ += portPath(record.from);
    if (record.to != kNone) append(out_, " \u2192 ", portPath(record.to));
    append(out_, event.kind() == TraceKind::Input ? " input " : " ", message.name, ' ');
    values.appendText(out_, message.type, record.payload.data());
    if (const auto* dropped = event.as<trace::Drop>()) {
      const bool hadNoWay = record.to == kNone && dropped->cause == trace::DropCause::None;
      return append(out_, " (dropped: ", hadNoWay ? "it has nowhere to go" : wordsFor(dropped->cause).text, ')');
    }
    const auto* sent = event.as<trace::Send>();
    if (sent == nullptr || (sent->bus == kNone && record.arrival == event.time)) return;
    out_ += " (";
    if (sent->bus != kNone) append(out_, "on ", program.platform.buses[sent->bus].name, ", ");
    if (sent->bus != kNone && sent->queued != event.time) append(out_, "queued at ", timeText(sent->queued), ", ");
    out_ += "arrives at ";
    appendTime(out_, record.arrival);
    out_ += ')';
  }

  void operator()(const trace::StateChange& record) {
    append(out_, part(), ": ");
    appendLeaves(out_, machine(), record.leavesBefore);
    if (!record.leavesBefore.empty()) out_ += " \u2192 ";
    appendLeaves(out_, machine(), record.leavesAfter);
  }

  void operator()(const trace::Ignored& record) {
    append(out_, part(), event.kind() == TraceKind::Deferred ? ": deferred " : ": ignored ",
           program.messages[record.message].name, " on ", portName(record.port), record.leaves.empty() ? "" : " in ");
    appendLeaves(out_, machine(), record.leaves);
    if (record.isLate) out_ += " (its call is over)";
  }

  void operator()(const trace::Log& record) {
    append(out_, part(), ": log ");
    appendPrintable(out_, logText(program, values, record));
  }

  void operator()(const trace::Problem& record) {
    append(out_, part(), part().empty() ? "" : ": ", event.kind() == TraceKind::Note ? "note: " : "error: ");
    appendPrintable(out_, concat(record.text, " (", program.placeText(record.place), ')'));
  }

  void operator()(const trace::Drive& record) {
    append(out_, portPath(record.port), ": drive ", record.field, " = ", record.command, ", output settles at ",
           record.target);
  }

  void operator()(const trace::Push& record) {
    appendPrintable(out_, concat(record.isDrag ? "you drag " : "you push ", record.source));
    out_ += record.isDrag ? " to " : " by ";
    JsonWriter json(out_);
    record.vector.empty() ? append(out_, record.amount) : writeFloats(json, record.vector);
    if (record.until != kNever) append(out_, " for ", durationText(record.until - event.time));
  }

  void operator()(const trace::Miss& record) {
    append(out_, part(), ": thread ", program.threads[record.thread].name, " missed its deadline (released at ",
           timeText(record.released), ')');
  }

  void operator()(const trace::Fault& record) {
    const std::string_view name =
        record.block == kNone ? std::string_view() : program.platform.faults[record.block].name;
    append(out_, "fault", name.empty() ? "" : " ", name, ": ", nameOf(record.kind), record.targets.empty() ? "" : " ",
           record.targets, record.value.empty() ? "" : " at ", record.value);
  }

 private:
  std::string& out_;
};

}  // namespace

void appendEventJson(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event) {
  JsonWriter json(out);
  json.beginObject();
  json.key("t").exactInteger(event.time);
  json.key("kind").value(kTraceKindNames[event.what.index()]);
  std::visit(RecordJson(json, {program, values, event}), event.what);
  json.endObject();
}

void appendEventText(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event) {
  std::visit(RecordText(out, {program, values, event}), event.what);
}

void appendTraceLine(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event) {
  constexpr std::size_t kTimeWidth = 13;
  std::string time;
  appendTime(time, event.time);
  if (time.size() < kTimeWidth) out.append(kTimeWidth - time.size(), ' ');
  append(out, time, ' ');
  appendEventText(out, program, values, event);
  out += '\n';
}

std::string logText(const Program& program, const ValuePrinter& values, const trace::Log& log) {
  std::string text(log.text);
  if (log.format != kNone) values.appendFormatted(text, program.formats[log.format], log.values.data());
  return text;
}

void appendLeaves(std::string& out, const Machine& machine, std::span<const Slot> leaves) {
  for (const Slot& leaf : leaves) {
    if (&leaf != leaves.data()) out += ", ";
    out += machine.states[static_cast<Index>(leaf)].name;
  }
}

void appendLeavesJson(std::string& out, const Machine& machine, std::span<const Slot> leaves) {
  std::string names;
  appendLeaves(names, machine, leaves);
  JsonWriter(out).valueOrNull(names);
}

}  // namespace arche
