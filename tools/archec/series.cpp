#include "tools/archec/series.h"

#include <algorithm>

#include "tools/archec/console.h"
#include "tools/archec/input_flags.h"

namespace arche {
namespace {

// A record or an array becomes a column for each scalar in it.
void addColumns(const Program& program, const Names& names, const NamedProbe& value, std::vector<Column>& columns) {
  if (value.probe.kind == Probe::Kind::State || program.types[value.probe.type].isScalar()) {
    return columns.push_back({value, value.probe.type});
  }
  const auto addInner = [&](const std::string& name) {
    addColumns(program, names, {name, names.probe(name)}, columns);
  };
  const Type& type = program.types[value.probe.type];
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

}  // namespace

SeriesRecorder::SeriesRecorder(const Program& program, const SeriesOptions& options) : every_(options.every) {
  const bool records = !options.csv.empty() || !options.vcd.empty();
  if (!records && options.watch.empty()) return;
  const Names names(program);
  for (const std::string& written : options.watch) {
    const std::string name(trimmed(written));
    watched_.push_back({name, naming("--watch", [&] { return names.probe(name); })});
  }
  if (!records) return;

  for (const NamedProbe& value : watched_) addColumns(program, names, value, columns_);
  for (Index part = 0; watched_.empty() && part < program.parts.size(); ++part) {
    for (const NamedProbe& value : finalProbes(program, part)) addColumns(program, names, value, columns_);
  }
  isContinuous_ = std::ranges::any_of(columns_, [](const Column& column) {
    return column.source.probe.kind == Probe::Kind::Continuous || column.source.probe.kind == Probe::Kind::Output;
  });
  if (!options.csv.empty()) writers_.push_back(openCsv(options.csv, program, columns_));
  if (!options.vcd.empty()) writers_.push_back(openVcd(options.vcd, program, columns_));
}

Time SeriesRecorder::nextTime(const Run& run, Time nextInput) const {
  if (writers_.empty()) return kNever;
  if (sampled_ < 0) return 0;
  if (every_) return later(sampled_ - sampled_ % *every_, *every_);
  if (run.now() > sampled_) return run.now();
  return std::min({run.nextEventTime(), nextInput, isContinuous_ ? run.nextSolverTime() : kNever});
}

void SeriesRecorder::sample(Run& run, bool isLast) {
  if (writers_.empty() || written_ == run.now()) return;
  bool anyChanged = false;
  for (Column& column : columns_) {
    refresh(run, column, written_ < 0);
    anyChanged = anyChanged || column.changed;
  }
  sampled_ = run.now();
  if (!anyChanged && !every_ && !isLast) return;
  written_ = sampled_;
  for (const auto& writer : writers_) {
    writer->writeRow(sampled_, columns_);
    noteIfLarge(writer->file());
  }
}

void SeriesRecorder::noteIfLarge(const OutputFile& file) {
  constexpr std::uint64_t kLargeMegabytes = 100;
  if (file.bytesWritten() <= kLargeMegabytes * 1'000'000 || std::exchange(notedSize_, true)) return;
  printMessage("note",
               concat(isStandardOutput(file.path()) ? "the series" : file.path(), " has passed ", kLargeMegabytes,
                      " MB at ", timeText(sampled_), "; record fewer values with --watch, or fewer rows with --every"));
}

bool SeriesRecorder::writesElsewhere() const {
  return std::ranges::any_of(writers_, [](const auto& writer) {
    return !isStandardOutput(writer->file().path()) && !writer->file().isClosed();
  });
}

bool SeriesRecorder::foundOutputClosed() const {
  return std::ranges::any_of(writers_, [](const auto& writer) {
    return isStandardOutput(writer->file().path()) && writer->file().isClosed();
  });
}

void SeriesRecorder::commit() {
  for (const auto& writer : writers_) writer->file().commit();
}

}  // namespace arche
