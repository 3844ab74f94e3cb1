#include "tools/archec/series.h"

#include <algorithm>
#include <filesystem>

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
  column.slot = slot;
  column.type = reading.type;
  column.text.clear();
  run.values().appendText(column.text, reading.type, reading.slots);
}

}  // namespace

SeriesRecorder::SeriesRecorder(const Program& program, const SeriesOptions& options) : every_(options.every) {
  const bool records = !options.csv.empty() || !options.vcd.empty();
  if (every_ && !records) throw Refusal("--every sets the period of a series; add --csv FILE or --vcd FILE");
  if (records &&
      std::filesystem::path(options.csv).lexically_normal() == std::filesystem::path(options.vcd).lexically_normal()) {
    throw Refusal("--csv and --vcd cannot both write there; name two files");
  }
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
  for (const auto& writer : writers_) writer->writeRow(sampled_, columns_);
}

void SeriesRecorder::commit() {
  for (const auto& writer : writers_) writer->commit();
}

}  // namespace arche
