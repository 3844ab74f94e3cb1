// One table feeds both formats, so a CSV file and a VCD file of one run have the same rows. Rows are written as they
// come, so a long run needs no more memory than a short one.
#include "tools/archec/series.h"

#include <algorithm>

#include "engine/program/measures.h"
#include "tools/host/console.h"
#include "tools/host/naming.h"

namespace arche {

SeriesRecorder::SeriesRecorder(const Program& program, const SeriesOptions& options) {
  const bool records = !options.csv.empty() || !options.vcd.empty();
  if (!records && options.watch.empty()) return;
  const Names names(program);
  for (const std::string& written : options.watch) {
    const std::string name(trimmed(written));
    watched_.push_back({name, naming("--watch", [&] { return names.probe(name); })});
  }
  if (!records) return;

  const std::vector<NamedProbe> values = watched_.empty() ? finalValues(program, false) : watched_;
  const std::vector<Column>& columns = table_.emplace(program, names, values, options.every).columns();
  if (!options.csv.empty()) writers_.push_back(openCsv(options.csv, program, columns));
  if (!options.vcd.empty()) writers_.push_back(openVcd(options.vcd, program, columns));
}

Time SeriesRecorder::nextTime(const Run& run, Time nextInput) const {
  return table_ ? table_->nextTime(run, nextInput) : kNever;
}

void SeriesRecorder::sample(Run& run, bool isLast) {
  if (!table_ || !table_->sample(run, isLast)) return;
  for (const auto& writer : writers_) {
    writer->writeRow(run.now(), table_->columns());
    noteIfLarge(writer->file(), run.now());
  }
}

void SeriesRecorder::noteIfLarge(const OutputFile& file, Time time) {
  constexpr std::uint64_t kLargeMegabytes = 100;
  if (file.bytesWritten() <= kLargeMegabytes * 1'000'000 || std::exchange(notedSize_, true)) return;
  printMessage("note",
               concat(isStandardOutput(file.path()) ? "the series" : file.path(), " has passed ", kLargeMegabytes,
                      " MB at ", timeText(time), "; record fewer values with --watch, or fewer rows with --every"));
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
