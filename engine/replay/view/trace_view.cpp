#include "engine/replay/view/trace_view.h"

#include <algorithm>
#include <vector>

#include "engine/replay/view/json_writer.h"

namespace arche {
namespace {

// A row with a huge payload would make every frame slow. The whole event is in `archeSim.trace`.
constexpr std::size_t kLongestRow = 600;

char lowerCase(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

void shorten(std::string& text) {
  if (text.size() <= kLongestRow) return;
  std::size_t cut = kLongestRow;
  while ((static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;
  text.resize(cut);
  text += "\u2026";
}

// JSON escapes `<` for the sake of script elements. In a row it is only text, and should read as it was sent.
void printRow(std::string& text, const Timeline& timeline, EventNumber number) {
  const TraceEvent event = timeline.window().at(number);
  constexpr std::string_view kEscape = "\\u003c";
  text.clear();
  appendEventText(text, timeline.program(), timeline.printer(number), event);
  if (!isMessage(event)) return;
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    if (text.compare(at, kEscape.size(), kEscape) == 0) {
      text.replace(at, kEscape.size(), "<");
    } else {
      ++at;
    }
  }
}

void writeRow(JsonWriter& json, const Timeline& timeline, EventNumber number) {
  const TraceEvent event = timeline.window().at(number);
  std::string text;
  printRow(text, timeline, number);
  shorten(text);
  json.beginObject();
  json.key("index").value(number);
  json.key("t").value(event.time);
  json.key("kind").value(static_cast<int>(event.kind));
  json.key("text").value(text);
  if (event.kind == TraceKind::Ignored) json.key("why").value(whyIgnored(timeline.program(), event));
  json.endObject();
}

std::string whyNotTaken(const Machine& machine, const Transition& transition) {
  std::string way = transition.source == kRootState ? "*" : machine.states[transition.source].name;
  if (transition.target != kNone) append(way, " \u2192 ", machine.states[transition.target].name);
  if (transition.unsimulated != kNone) return concat("The transition ", way, " is not simulated.");
  return concat("The guard [", transition.guardText, "] of ", way, " was false.");
}

}  // namespace

std::string whyIgnored(const Program& program, const TraceEvent& event) {
  const Machine& machine = program.componentOf(event.part).machine;
  const std::string& message = program.messages[event.subject].name;
  if (findCarried(program.definitionOf(event.from).receives, event.subject) == nullptr) {
    return concat("The port does not receive ", message, '.');
  }
  if (!machine.exists()) return concat("The port has no handler for ", message, '.');
  std::string why;
  for (const Slot transition : event.values.subspan(event.to)) {
    append(why, why.empty() ? "" : " ", whyNotTaken(machine, machine.transitions[static_cast<Index>(transition)]));
  }
  if (!why.empty()) return why;
  append(why, "No transition on ", message, " from ");
  appendLeaves(why, machine, event.values.first(event.to));
  return why + '.';
}

bool TraceView::passes(const Timeline& timeline, EventNumber number) {
  const TraceEvent event = timeline.window().at(number);
  if (filter_.kinds != 0 && (filter_.kinds >> static_cast<unsigned>(event.kind) & 1U) == 0) return false;
  if (filter_.part != kNone && !involves(timeline.program(), event, filter_.part)) return false;
  if (filter_.text.empty()) return true;
  printRow(text_, timeline, number);
  return !std::ranges::search(text_, filter_.text, {}, lowerCase, lowerCase).empty();
}

void TraceView::update(const Timeline& timeline, const TraceFilter& filter) {
  const TraceWindow& window = timeline.window();
  const bool isStale = filter != filter_ || timeline.history() != history_;
  if (isStale || window.first() < first_ || window.first() > end_ || window.end() < end_) {
    filter_ = filter;
    history_ = timeline.history();
    end_ = window.first();
    passing_.clear();
  }
  first_ = window.first();
  while (!passing_.empty() && passing_.front() < first_) passing_.pop_front();
  const bool allPass = filter_ == TraceFilter{};
  for (; end_ < window.end(); ++end_) {
    if (allPass || passes(timeline, end_)) passing_.push_back(end_);
  }
}

std::string TraceView::describe(const Timeline& timeline, const RowRequest& request) {
  update(timeline, request.filter);
  const auto split = std::ranges::lower_bound(passing_, request.before.value_or(timeline.eventCount()));
  const auto upTo = [](std::size_t most, std::ptrdiff_t available) {
    return std::min(static_cast<std::ptrdiff_t>(most), available);
  };
  const auto first = split - upTo(request.rows, split - passing_.begin());
  const auto end = split + (request.before ? 0 : upTo(request.rowsAhead, passing_.end() - split));

  JsonWriter json;
  json.beginObject();
  json.key("rows").beginArray();
  for (auto row = first; row != end; ++row) writeRow(json, timeline, *row);
  json.endArray();
  json.key("count").value(timeline.eventCount());
  json.key("earlier").value(first != passing_.begin());
  json.key("keptFrom");
  first_ > 0 && first_ < end_ ? json.value(timeline.window().at(first_).time) : json.null();
  json.endObject();
  return json.take();
}

}  // namespace arche
