#include "engine/run/trace.h"

#include <array>

#include "engine/base/text.h"

namespace arche {

void appendLeaves(std::string& out, const Machine& machine, std::span<const Slot> leaves) {
  for (const Slot& leaf : leaves) {
    if (&leaf != leaves.data()) out += ", ";
    out += machine.states[static_cast<Index>(leaf)].name;
  }
}

namespace {

// Names of parts, ports, states and messages hold nothing that JSON would have to escape.
class EventPrinter {
 public:
  EventPrinter(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event)
      : out_(out), program_(program), values_(values), event_(event) {}

  void json() {
    constexpr std::array<std::string_view, 10> kKinds{"send", "state", "ignored", "drop",  "input",
                                                      "log",  "note",  "error",   "drive", "push"};
    append(out_, "{\"t\":", event_.time);
    name("kind", kKinds[static_cast<std::size_t>(event_.kind)]);
    switch (event_.kind) {
      case TraceKind::Send:
      case TraceKind::Drop:
      case TraceKind::Input:
        messageJson();
        break;
      case TraceKind::State:
        name("part", part());
        leavesJson("from", event_.values.first(event_.from));
        leavesJson("to", event_.values.subspan(event_.from, event_.to));
        break;
      case TraceKind::Ignored:
        name("part", part());
        name("port", portName());
        name("msg", message().name);
        leavesJson("state", event_.values.first(event_.to));
        break;
      case TraceKind::Log:
        name("part", part());
        string("text", logText());
        break;
      case TraceKind::Note:
      case TraceKind::Error:
        name("part", part());
        string("text", event_.text);
        string("at", program_.placeText(event_.subject));
        break;
      case TraceKind::Drive:
        name("part", part());
        name("port", portName());
        name("field", event_.text);
        number("command", 0);
        number("target", 1);
        break;
      case TraceKind::Push:
        string("name", event_.text);
        number("amount", 0);
        append(out_, ",\"duration\":", event_.until == kNever ? "null" : concat(event_.until - event_.time));
        break;
    }
    out_ += '}';
  }

  void text() {
    switch (event_.kind) {
      case TraceKind::Send:
      case TraceKind::Drop:
      case TraceKind::Input:
        return messageText();
      case TraceKind::State:
        append(out_, part(), ": ");
        leaves(event_.values.first(event_.from));
        if (event_.from > 0) out_ += " \u2192 ";
        return leaves(event_.values.subspan(event_.from, event_.to));
      case TraceKind::Ignored:
        append(out_, part(), ": ignored ", message().name, " on ", portName(), event_.to > 0 ? " in " : "");
        return leaves(event_.values.first(event_.to));
      case TraceKind::Log:
        append(out_, part(), ": log ");
        return appendPrintable(out_, logText());
      case TraceKind::Note:
      case TraceKind::Error:
        append(out_, part(), part().empty() ? "" : ": ", event_.kind == TraceKind::Note ? "note: " : "error: ");
        return appendPrintable(out_, concat(event_.text, " (", program_.placeText(event_.subject), ')'));
      case TraceKind::Drive:
        return append(out_, sender(), ": drive ", event_.text, " = ", asFloat(event_.values[0]), ", output settles at ",
                      asFloat(event_.values[1]));
      case TraceKind::Push:
        append(out_, "you push ", event_.text, " by ", asFloat(event_.values[0]));
        if (event_.until != kNever) append(out_, " for ", durationText(event_.until - event_.time));
        return;
    }
  }

 private:
  [[nodiscard]] const std::string& part() const { return program_.parts[event_.part].path; }
  [[nodiscard]] const Message& message() const { return program_.messages[event_.subject]; }
  [[nodiscard]] std::string_view sender() const {
    return event_.from == kNone ? std::string_view("you") : std::string_view(program_.ports[event_.from].path);
  }
  [[nodiscard]] std::string_view portName() const { return sender().substr(part().size() + 1); }
  [[nodiscard]] std::string logText() const {
    std::string text(event_.text);
    if (event_.subject != kNone) values_.appendFormatted(text, program_.formats[event_.subject], event_.values.data());
    return text;
  }

  void leaves(std::span<const Slot> states) { appendLeaves(out_, program_.componentOf(event_.part).machine, states); }
  void name(std::string_view key, std::string_view value) { append(out_, ",\"", key, "\":\"", value, '"'); }
  void string(std::string_view key, std::string_view value) {
    append(out_, ",\"", key, "\":");
    appendJsonString(out_, value);
  }
  void number(std::string_view key, std::size_t position) {
    append(out_, ",\"", key, "\":");
    appendJsonNumber(out_, asFloat(event_.values[position]));
  }

  void leavesJson(std::string_view key, std::span<const Slot> states) {
    append(out_, ",\"", key, states.empty() ? "\":null" : "\":\"");
    if (states.empty()) return;
    leaves(states);
    out_ += '"';
  }

  void messageJson() {
    name("from", sender());
    if (event_.to != kNone) name("to", program_.ports[event_.to].path);
    name("msg", message().name);
    out_ += ",\"payload\":";
    values_.appendJson(out_, message().type, event_.values.data());
    if (event_.kind == TraceKind::Send) append(out_, ",\"arrive\":", event_.until);
  }

  void messageText() {
    out_ += sender();
    if (event_.to != kNone) append(out_, " \u2192 ", program_.ports[event_.to].path);
    append(out_, event_.kind == TraceKind::Input ? " input " : " ", message().name, ' ');
    values_.appendText(out_, message().type, event_.values.data());
    if (event_.kind == TraceKind::Drop) {
      out_ += event_.to == kNone ? " (dropped: it has nowhere to go)" : " (dropped: lost on the link)";
    } else if (event_.kind == TraceKind::Send && event_.until != event_.time) {
      out_ += " (arrives at ";
      appendTime(out_, event_.until);
      out_ += ')';
    }
  }

  std::string& out_;
  const Program& program_;
  const ValuePrinter& values_;
  const TraceEvent& event_;
};

}  // namespace

void appendEventJson(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event) {
  EventPrinter(out, program, values, event).json();
}

void appendEventText(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event) {
  EventPrinter(out, program, values, event).text();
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

}  // namespace arche
