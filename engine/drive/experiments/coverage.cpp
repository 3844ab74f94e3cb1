// A run counts its transitions' firings anyway. Its states are counted from its trace.
#include "engine/drive/experiments/coverage.h"

#include <algorithm>

#include "engine/base/text.h"

namespace arche {
namespace {

std::string nameOf(const Machine& machine, const Transition& transition) {
  std::string name = transition.source == kRootState ? "*" : machine.states[transition.source].name;
  if (transition.target != kNone) append(name, " \u2192 ", machine.states[transition.target].name);
  if (!transition.triggerText.empty())
    append(name, transition.trigger == Trigger::When ? " " : " on ", transition.triggerText);
  if (!transition.guardText.empty()) append(name, " [", transition.guardText, ']');
  std::string printable;
  appendPrintable(printable, name);
  return printable;
}

}  // namespace

StateCounter::StateCounter(const Program& program) : program_(program) {
  for (const Component& component : program.components) entries_.emplace_back(component.machine.states.size());
}

void StateCounter::write(const TraceEvent& event) {
  const auto* change = event.as<trace::StateChange>();
  if (change == nullptr) return;
  const Machine& machine = program_.componentOf(event.part).machine;
  for (Index state = kRootState + 1; state < machine.states.size();) {
    const auto holds = [&](Slot leaf) { return leaf >= state && leaf < machine.states[state].end; };
    if (std::ranges::none_of(change->leavesAfter, holds)) {
      state = machine.states[state].end;
      continue;
    }
    if (std::ranges::none_of(change->leavesBefore, holds)) ++entries_[program_.parts[event.part].component][state];
    ++state;
  }
}

void Coverage::add(const StateCounter& counter, const Run& run) {
  const Program& program = run.program();
  std::map<Index, std::vector<std::int64_t>> firings;  // by component
  for (Index part = 0; part < program.parts.size(); ++part) {
    std::vector<std::int64_t>& sums = firings[program.parts[part].component];
    sums.resize(program.componentOf(part).machine.transitions.size());
    for (Index transition = 0; transition < sums.size(); ++transition)
      sums[transition] += run.firings(part, transition);
  }
  for (const auto& [row, sums] : firings) {
    const Component& component = program.components[row];
    const Machine& machine = component.machine;
    const auto count = [&](Index at, bool isState, const std::string& name, std::int64_t times) {
      const Place& place = program.places[at];
      counts_[{program.files[place.file], place.line, place.column, isState, concat(name, ", in ", component.name)}] +=
          times;
    };
    // A pseudostate is covered by its branches.
    for (Index state = kRootState + 1; state < machine.states.size(); ++state) {
      const State& each = machine.states[state];
      if (!each.isPseudo()) count(each.place, true, each.name, counter.entries_[row][state]);
    }
    for (Index transition = 0; transition < sums.size(); ++transition) {
      const Transition& each = machine.transitions[transition];
      if (!each.defers) count(each.place, false, nameOf(machine, each), sums[transition]);
    }
  }
}

void Coverage::add(const Coverage& other) {
  for (const auto& [item, count] : other.counts_) counts_[item] += count;
}

std::string Coverage::Item::place() const { return concat(file, ':', line, ':', column); }

Coverage::Totals Coverage::totalsOf(bool states) const {
  Totals totals;
  for (const auto& [item, count] : counts_) {
    if (item.isState != states) continue;
    ++totals.all;
    if (count > 0) ++totals.reached;
  }
  return totals;
}

std::string Coverage::text() const {
  const Totals states = totalsOf(true);
  const Totals transitions = totalsOf(false);
  std::string text = concat("Coverage: ", states.reached, " of ", counted(states.all, "state"), " and ",
                            transitions.reached, " of ", counted(transitions.all, "transition"), " reached\n");
  for (const auto& [item, count] : counts_) {
    if (count > 0) continue;
    appendPrintable(text, concat("    ", item.place(), ": never reached: the ", item.kind(), ' ', item.name));
    text += '\n';
  }
  return text;
}

void Coverage::write(JsonWriter& json) const {
  json.beginObject();
  for (const bool states : {true, false}) {
    const Totals totals = totalsOf(states);
    json.key(states ? "states" : "transitions").beginObject();
    json.key("reached").value(totals.reached);
    json.key("all").value(totals.all);
    json.endObject();
  }
  json.key("unreached").array(counts_, [&](const auto& entry) {
    if (entry.second > 0) return;
    json.beginObject();
    json.key("kind").value(entry.first.kind());
    json.key("name").value(entry.first.name);
    json.key("at").value(entry.first.place());
    json.endObject();
  });
  json.endObject();
}

// Each state and transition is a branch of its line. A line counts as run as often as the least of them.
std::string Coverage::lcov() const {
  std::string text;
  for (auto item = counts_.begin(); item != counts_.end();) {
    const std::string& file = item->first.file;
    text += "TN:\nSF:";
    appendPrintable(text, file);
    text += '\n';
    std::map<Index, std::int64_t> lines;
    Totals branches;
    for (Index branch = 0; item != counts_.end() && item->first.file == file; ++item, ++branch) {
      const auto& [at, count] = *item;
      const auto [line, isNew] = lines.try_emplace(at.line, count);
      if (isNew) branch = 0;
      line->second = std::min(line->second, count);
      append(text, "BRDA:", at.line, ",0,", branch, ',', count, '\n');
      ++branches.all;
      if (count > 0) ++branches.reached;
    }
    append(text, "BRF:", branches.all, "\nBRH:", branches.reached, '\n');
    for (const auto& [line, count] : lines) append(text, "DA:", line, ',', count, '\n');
    const auto hit = std::ranges::count_if(lines, [](const auto& line) { return line.second > 0; });
    append(text, "LF:", lines.size(), "\nLH:", hit, "\nend_of_record\n");
  }
  return text;
}

}  // namespace arche
