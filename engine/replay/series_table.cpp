// A column remembers its last value, and makes its text again only when that changes, since most columns of most rows
// are as they were.
#include "engine/replay/series_table.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

// A record or an array becomes a column for each scalar in it, and a list one for its length.
void addColumns(const Program& program, const Names& names, const NamedProbe& value, std::vector<Column>& columns) {
  if (value.probe.kind == Probe::Kind::State || program.types[value.probe.type].isScalar()) {
    return columns.push_back({value, value.probe.type});
  }
  const auto addInner = [&](const std::string& name) {
    addColumns(program, names, {name, names.probe(name)}, columns);
  };
  const Type& type = program.types[value.probe.type];
  if (type.kind == TypeKind::List) return addInner(joinPath(value.name, "length"));
  for (const Field& field : type.fields) addInner(joinPath(value.name, field.name));
  for (Index i = 0; i < type.length; ++i) addInner(concat(value.name, '[', i, ']'));
}

void refresh(Run& run, Column& column, bool isFirst) {
  const Probe& probe = column.source.probe;
  if (probe.kind == Probe::Kind::State) {
    std::string text;
    appendLeaves(text, run.program().componentOf(probe.part).machine, run.leaves(probe.part));
    column.changed = isFirst || text != column.text;
    column.text = std::move(text);
    return;
  }
  const Reading reading = run.read(probe);
  const bool isFloat = run.program().types[reading.type].kind == TypeKind::Float;
  const Slot slot = isFloat ? canonicalSlot(asFloat(*reading.slots)) : *reading.slots;
  column.changed = isFirst || slot != column.slot || reading.type != column.type;
  if (!column.changed) return;
  const bool wasString = !isFirst && column.type == kString;
  column.slot = slot;
  column.type = reading.type;
  // A string that was freed and made again has another number.
  if (wasString && reading.type == kString) column.changed = run.values().string(column.slot) != column.text;
  column.text.clear();
  run.values().appendText(column.text, reading.type, reading.slots);
}

// Exactly, which a float could not be for a long run.
void appendSeconds(std::string& row, Time time) {
  appendInteger(row, time / kSecond);
  if (time % kSecond == 0) return;
  const std::string padded = concat(kSecond + time % kSecond);
  append(row, '.', std::string_view(padded).substr(1, padded.find_last_not_of('0')));
}

}  // namespace

SeriesTable::SeriesTable(const Program& program, const Names& names, std::span<const NamedProbe> values,
                         std::optional<Time> every)
    : every_(every) {
  for (const NamedProbe& value : values) addColumns(program, names, value, columns_);
}

Time SeriesTable::nextTime(const Run& run, Time nextInput) const {
  if (sampled_ < 0) return 0;
  if (every_) return later(sampled_ - sampled_ % *every_, *every_);
  if (run.now() > sampled_) return run.now();
  Time next = std::min({run.nextEventTime(), nextInput, run.solver().nextLookAt(kNone, run.now()).time});
  for (const Column& column : columns_) {
    const Probe& probe = column.source.probe;
    if (probe.kind == Probe::Kind::Continuous)
      next = std::min(next, run.solver().nextLookAt(probe.slot, run.now()).time);
    if (probe.kind == Probe::Kind::Output) next = std::min(next, run.solver().nextRegularLook(run.now()));
  }
  return next;
}

bool SeriesTable::sample(Run& run, bool isLast) {
  if (written_ == run.now()) return false;
  bool anyChanged = false;
  for (Column& column : columns_) {
    refresh(run, column, written_ < 0);
    anyChanged = anyChanged || column.changed;
  }
  sampled_ = run.now();
  if (!anyChanged && !every_ && !isLast) return false;
  written_ = sampled_;
  return true;
}

void appendCsvHeader(std::string& out, std::span<const Column> columns) {
  out += 't';
  for (const Column& column : columns) {
    out += ',';
    appendCsvCell(out, column.source.name);
  }
  out += '\n';
}

void appendCsvRow(std::string& out, const Program& program, Time time, std::span<const Column> columns) {
  appendSeconds(out, time);
  for (const Column& column : columns) {
    out += ',';
    const bool isText = column.type == kNone || program.types[column.type].kind == TypeKind::String;
    isText ? appendCsvCell(out, column.text) : append(out, column.text);
  }
  out += '\n';
}

// A spreadsheet would run text that starts like a formula; after an apostrophe it stays text.
void appendCsvCell(std::string& row, std::string_view text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  const bool looksLikeFormula = start.find_first_of("=+-@") == 0 || text.starts_with('\t') || text.starts_with('\r');
  const bool needsQuotes = text.find_first_of("\",;\t\r\n") != std::string_view::npos;
  append(row, needsQuotes ? "\"" : "", looksLikeFormula ? "'" : "");
  if (!needsQuotes) return append(row, text);
  for (const char c : text) row.append(c == '"' ? 2 : 1, c);
  row += '"';
}

}  // namespace arche
