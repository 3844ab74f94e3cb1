// Both runs are replayed side by side, from one time at which either does something to the next.
#include "engine/replay/comparison.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/run/trace_printing.h"

namespace arche {
namespace {

class LineSink final : public NumberedSink {
 public:
  void write(const TraceEvent& event) override {
    appendEventText(lines.emplace_back(), run->program(), run->values(), event);
  }

  std::vector<std::string> lines;
};

}  // namespace

Watch* Comparison::find(std::string_view name) {
  const auto found = std::ranges::find(pinned_.watches(), name, &Watch::name);
  return found == pinned_.watches().end() ? nullptr : &*found;
}

void Comparison::follow(Timeline& present) {
  std::vector<std::string> names;
  for (const Watch& watch : present.watches()) names.push_back(watch.name());
  if (history_ == present.history() && names == names_) return;
  for (const std::string& name : names_) {
    if (find(name) != nullptr && std::ranges::count(names, name) == 0) pinned_.unwatch(name);
  }
  for (const std::string& name : names) {
    try {
      pinned_.watch(name);
    } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): only the present run has it
    }
  }
  names_ = std::move(names);
  history_ = present.history();
  cursors_.clear();
  cursors_.push_back(pinned_.snapshots().origin());
  cursors_.push_back(present.snapshots().origin());
  hasBegun_ = false;
  difference_.reset();
}

bool Comparison::catchUp(Timeline& present, std::int64_t work) {
  follow(present);
  if (!pinned_.isRecording() && present.reached() > pinned_.spec().end) pinned_.setEnd(present.reached());
  const Time until = std::min(present.reached(), pinned_.spec().end);
  if (!pinned_.seek(std::max(until, pinned_.now()), work) || !pinned_.catchUpWatches(work)) return false;
  for (; !difference_ && (!hasBegun_ || (cursors_[0].isShortOf(until) && cursors_[1].isShortOf(until))); --work) {
    if (work <= 0) return false;
    const std::int64_t before = cursors_[0].effort();
    compareNext(present, until);
    work -= cursors_[0].effort() - before;
  }
  return true;
}

void Comparison::compareNext(Timeline& present, Time until) {
  const std::array<Timeline*, 2> timelines{&pinned_, &present};
  Time next = std::exchange(hasBegun_, true) ? until : 0;
  for (std::size_t i = 0; i < 2; ++i)
    next = std::min({next, cursors_[i].nextTime(timelines[i]->spec().inputs), cursors_[i].run.nextSolverTime()});
  std::array<LineSink, 2> sinks;
  for (std::size_t i = 0; i < 2; ++i) cursors_[i].advance(timelines[i]->spec().inputs, next, &sinks[i]);

  const bool areTracesAlike = sinks[0].lines == sinks[1].lines;
  for (const Watch& watch : present.watches()) {
    const std::array<const Watch*, 2> both{find(watch.name()), &watch};
    for (std::size_t i = 0; i < 2 && areTracesAlike && both[0] != nullptr; ++i)
      cursors_[i].run.appendJson(sinks[i].lines.emplace_back(watch.name() + " = "), both[i]->probe());
  }
  const auto [ours, theirs] = std::ranges::mismatch(sinks[0].lines, sinks[1].lines);
  if (ours == sinks[0].lines.end() && theirs == sinks[1].lines.end()) return;
  constexpr std::size_t kLongestLine = 300;
  difference_ = {next, ours == sinks[0].lines.end() ? "" : shortened(*ours, kLongestLine),
                 theirs == sinks[1].lines.end() ? "" : shortened(*theirs, kLongestLine)};
}

}  // namespace arche
