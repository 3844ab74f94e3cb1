// A row is the line that `archec sim` prints, cut to a length that is quick to draw, and for an ignored message the
// reason why.
#include "engine/views/trace_row.h"

#include "engine/base/json_writer.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

// A row with a huge payload would make every frame slow. The whole event is in `archeSim.trace`.
constexpr std::size_t kLongestRow = 600;
constexpr std::size_t kLongestNumber = 32;

void shorten(std::string& text) {
  if (text.size() <= kLongestRow) return;
  std::size_t cut = kLongestRow;
  // The start of a number would read as another number.
  const std::size_t before = text.find_last_not_of("0123456789.e+-", cut);
  if (before != std::string::npos && before < cut && cut - before <= kLongestNumber) cut = before + 1;
  while ((static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;
  text.resize(cut);
  text += "\u2026";
}

std::string whyNotTaken(const Machine& machine, const Transition& transition) {
  std::string way = transition.source == kRootState ? "*" : machine.states[transition.source].name;
  if (transition.target != kNone) append(way, " \u2192 ", machine.states[transition.target].name);
  if (transition.unsimulated != kNone) return concat("The transition ", way, " is not simulated.");
  return concat("The guard [", transition.guardText, "] of ", way, " was false.");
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
  shorten(text);
  JsonWriter json;
  json.beginObject();
  json.key("index").value(number);
  json.key("t").value(timeAsNumber(event.time));
  json.key("kind").value(static_cast<int>(event.kind()));
  json.key("text").value(text);
  if (const auto* ignored = event.as<trace::Ignored>())
    json.key("why").value(whyIgnored(program, event.part, *ignored));
  json.endObject();
  return json.take();
}

}  // namespace arche
