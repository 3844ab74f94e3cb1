// A row is the line that `archec sim` prints, cut to a length that is quick to draw, and for an ignored message the
// reason why.
#include "engine/views/trace_row.h"

#include "engine/base/json_writer.h"
#include "engine/run/trace_printing.h"
#include "engine/views/numbering.h"

namespace arche {
namespace {

// A row with a huge payload would make every frame slow. The whole event is in `archeSim.trace`.
constexpr std::size_t kLongestRow = 600;

std::string whyNotTaken(const Machine& machine, const Transition& transition) {
  std::string way = transition.source == kRootState ? "*" : machine.states[transition.source].name;
  if (transition.target != kNone) append(way, " \u2192 ", machine.states[transition.target].name);
  if (transition.unsimulated != kNone) return concat("The transition ", way, " is not simulated.");
  return concat("The guard [", transition.guardText, "] of ", way, " was false.");
}

// What a sequence diagram draws for the event.
void writeSequenceMark(JsonWriter& json, const Program& program, const TraceEvent& event) {
  const trace::Message* message = event.asMessage();
  json.key("part").index(message != nullptr && message->from == kNone ? kNone : toView(event.part));
  if (const auto* change = event.as<trace::StateChange>()) {
    const Machine& machine = program.componentOf(event.part).machine;
    appendLeavesJson(json.key("label").next(), machine, change->leavesAfter);
    appendLeavesJson(json.key("was").next(), machine, change->leavesBefore);
  }
  if (const auto* fault = event.as<trace::Fault>()) {
    json.key("label").value(nameOf(fault->kind));
    json.key("targets").value(fault->targets);
  }
  if (message == nullptr) return;
  json.key("label").value(program.messages[message->message].name);
  if (message->to != kNone) json.key("to").index(toView(program.ports[message->to].part));
  json.key("arrive").value(timeAsNumber(message->arrival));
  if (const auto* dropped = event.as<trace::Drop>())
    json.key("metFault").value(dropped->cause != trace::DropCause::None);
}

// Why nothing took the message of an `ignored` event.
std::string whyIgnored(const Program& program, Index part, const trace::Ignored& ignored) {
  const Machine& machine = program.componentOf(part).machine;
  const std::string& message = program.messages[ignored.message].name;
  if (ignored.isLate) return "Its call had timed out, or had had its reply.";
  if (findPortMessage(program.definitionOf(ignored.port).receives, ignored.message) == nullptr) {
    return concat("The port does not receive ", message, '.');
  }
  if (!machine.exists()) return concat("The port has no handler for ", message, '.');
  std::string why;
  for (const Slot transition : ignored.declined) {
    append(why, why.empty() ? "" : " ", whyNotTaken(machine, machine.transitions[static_cast<Index>(transition)]));
  }
  if (!why.empty()) return why;
  append(why, "No transition on ", message, " from ");
  appendLeaves(why, machine, ignored.leaves);
  return why + '.';
}

}  // namespace

// JSON escapes `<` for the sake of script elements. In a row it is only text, and should read as it was sent.
void printRow(std::string& text, const Program& program, const ValuePrinter& printer, const TraceEvent& event) {
  constexpr std::string_view kEscape = "\\u003c";
  text.clear();
  appendEventText(text, program, printer, event);
  if (event.asMessage() == nullptr) return;
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    if (text.compare(at, kEscape.size(), kEscape) == 0) {
      text.replace(at, kEscape.size(), "<");
    } else {
      ++at;
    }
  }
}

std::string describeRow(const Program& program, const ValuePrinter& printer, const TraceEvent& event,
                        EventNumber number) {
  std::string text;
  printRow(text, program, printer, event);

  JsonWriter json;
  json.beginObject();
  json.key("index").value(number);
  json.key("t").value(timeAsNumber(event.time));
  json.key("kind").value(static_cast<int>(event.kind()));
  json.key("text").value(shortened(text, kLongestRow));
  writeSequenceMark(json, program, event);
  if (const auto* ignored = event.as<trace::Ignored>())
    json.key("why").value(whyIgnored(program, event.part, *ignored));
  json.endObject();
  return json.take();
}

}  // namespace arche
