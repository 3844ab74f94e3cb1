// Stops wherever the table wants a row, just as archec does, which is why the two files agree byte for byte.
#include "engine/replay/series_file.h"

#include <algorithm>
#include <utility>

namespace arche {
namespace {

// Long strings make many bytes for little work.
constexpr std::size_t kMostPieceBytes = 1U << 18U;

std::vector<NamedProbe> watchedValues(Timeline& timeline) {
  std::vector<NamedProbe> values;
  for (const Watch& watch : timeline.watches()) values.push_back({watch.name(), watch.probe()});
  return values;
}

}  // namespace

SeriesFile::SeriesFile(Timeline& timeline)
    : inputs_(timeline.spec().inputs),
      cursor_(timeline.snapshots().origin()),
      table_(timeline.program(), timeline.names(), watchedValues(timeline)),
      end_(timeline.now()) {
  appendCsvHeader(lines_, table_.columns());
}

std::string SeriesFile::next(std::int64_t work) {
  Run& run = cursor_.run;
  while (!isComplete_ && work > 0 && lines_.size() < kMostPieceBytes) {
    const std::int64_t before = cursor_.effort();
    cursor_.advance(inputs_, due_, nullptr, work);
    work -= cursor_.effort() - before + 1;
    if (cursor_.isShortOf(due_)) continue;
    isComplete_ = !cursor_.isShortOf(end_);
    if (table_.sample(run, isComplete_)) appendCsvRow(lines_, run.program(), run.now(), table_.columns());
    due_ = std::min(end_, table_.nextTime(run, cursor_.nextTime(inputs_)));
  }
  return std::exchange(lines_, {});
}

}  // namespace arche
