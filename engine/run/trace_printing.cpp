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
  }

  void operator()(const trace::StateChange& record) {
    json_.key("part").value(part());
    appendLeavesJson(json_.key("from").next(), machine(), record.leavesBefore);
    appendLeavesJson(json_.key("to").next(), machine(), record.leavesAfter);
  }

  void operator()(const trace::Ignored& record) {
    json_.key("part").value(part());
    json_.key("port").value(portName(record.port));
    json_.key("msg").value(program.messages[record.message].name);
    appendLeavesJson(json_.key("state").next(), machine(), record.leaves);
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
    if (event.kind() == TraceKind::Drop) {
      out_ += record.to == kNone ? " (dropped: it has nowhere to go)" : " (dropped: lost on the link)";
    } else if (event.kind() == TraceKind::Send && record.arrival != event.time) {
      out_ += " (arrives at ";
      appendTime(out_, record.arrival);
      out_ += ')';
    }
  }

  void operator()(const trace::StateChange& record) {
    append(out_, part(), ": ");
    appendLeaves(out_, machine(), record.leavesBefore);
    if (!record.leavesBefore.empty()) out_ += " \u2192 ";
    appendLeaves(out_, machine(), record.leavesAfter);
  }

  void operator()(const trace::Ignored& record) {
    append(out_, part(), ": ignored ", program.messages[record.message].name, " on ", portName(record.port),
           record.leaves.empty() ? "" : " in ");
    appendLeaves(out_, machine(), record.leaves);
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
    append(out_, "you push ", record.source, " by ", record.amount);
    if (record.until != kNever) append(out_, " for ", durationText(record.until - event.time));
  }

 private:
  std::string& out_;
};

}  // namespace

void appendEventJson(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event) {
  // In the order of TraceKind.
  constexpr std::array<std::string_view, std::variant_size_v<decltype(event.what)>> kKindNames{
      "send", "state", "ignored", "drop", "input", "log", "note", "error", "drive", "push"};
  JsonWriter json(out);
  json.beginObject();
  json.key("t").exactInteger(event.time);
  json.key("kind").value(kKindNames[event.what.index()]);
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
