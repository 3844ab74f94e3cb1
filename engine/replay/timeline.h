// A run that can go back and forth. The Program, the seed and the inputs decide a run completely, so going back is
// restoring a snapshot and replaying, and whatever was not kept (older events, a value watched late) is made again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/saved_inputs.h"
#include "engine/replay/breakpoint.h"
#include "engine/replay/cursor.h"
#include "engine/replay/error_log.h"
#include "engine/replay/snapshots.h"
#include "engine/replay/trace_window.h"
#include "engine/replay/watch.h"

namespace arche {

struct TimelineBudget {
  SnapshotBudget snapshots;
  WindowBudget window;
};

// A call that takes `work` stops when that runs out, at the end of an instant, and the next call goes on from there.
class Timeline {
 public:
  using EventVisitor = std::function<void(const TraceEvent&, const ValuePrinter&)>;

  // The Program must outlive it. It starts with instant 0 done.
  Timeline(const Program& program, RunSpec spec, TimelineBudget budget = {});

  // Goes to `time`, or as near as the run goes, and says whether it has arrived.
  bool seek(Time time, std::int64_t work = Run::kUnlimitedWork);
  // Goes to the end of the next instant at which anything happens, or of the run, and says whether it has arrived.
  // A network in which nothing can happen goes one solver step.
  bool step(std::int64_t work = Run::kUnlimitedWork);
  // Goes forward, stopping after an instant that meets a breakpoint. Gives that breakpoint's position.
  std::optional<std::size_t> play(Time until, const std::vector<Breakpoint>& breakpoints, std::int64_t work);

  // Takes an input now, after all that has happened now, and drops the future. Gives the position of a breakpoint that
  // the rest of the instant meets.
  std::optional<std::size_t> addInput(InputAction action, const std::vector<Breakpoint>& breakpoints = {});
  // Starts again from 0 with these inputs, which are in order of time. The end is the first one, unless they go past
  // it.
  void restart(SavedInputs saved);
  // Starts again with no inputs, unless they are a recording.
  void reset();
  // The end only says where to stop, so moving it changes nothing that happens. It stays at or past what has run.
  void setEnd(Time end);
  // The first end past `time`, of a run that goes on by its first length again and again.
  [[nodiscard]] Time endAfter(Time time) const;

  void watch(std::string_view name);
  void unwatch(std::string_view name);
  // A value that is watched late is sampled by a replay from 0. Says whether all of them have caught up.
  bool catchUpWatches(std::int64_t work = Run::kUnlimitedWork);
  [[nodiscard]] bool hasLateWatches() const;
  // What has been sampled of `from` to `to`, up to now, for a plot whose pixels are `grain` wide.
  Points points(Watch& watch, Time from, Time to, Time grain);

  // A plot zoomed in on a thinned series wants the detail back. This samples that stretch again, from a snapshot, and
  // says whether it has finished. `points` then uses it for that same range.
  bool sampleCloseUp(Time from, Time to, std::int64_t work = Run::kUnlimitedWork);
  [[nodiscard]] bool lacksCloseUp(Time from, Time to) const;

  // After a jump the window may lack events before now that it has room for. Says whether it has them all.
  bool fillWindow(std::int64_t work = Run::kUnlimitedWork);
  [[nodiscard]] bool isWindowFull() const;
  // Every event from `from` to `to`, both included, made again from a snapshot.
  void replay(Time from, Time to, const EventVisitor& read) const;

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] const RunSpec& spec() const { return spec_; }
  [[nodiscard]] bool isRecording() const { return spec_.isRecording; }
  [[nodiscard]] Run& run() { return cursor_.run; }
  [[nodiscard]] const Cursor& cursor() const { return cursor_; }
  [[nodiscard]] const Cursor& furthest() const { return furthest_ ? *furthest_ : cursor_; }
  // Those of all that has run, which may reach past now.
  [[nodiscard]] const ErrorLog& errors() const { return errors_; }
  [[nodiscard]] Time now() const { return cursor_.run.now(); }
  [[nodiscard]] Time reached() const { return furthest().run.now(); }
  [[nodiscard]] bool isFinished() const { return !cursor_.isShortOf(spec_.end); }
  // Whether an event or an input is due before the end.
  [[nodiscard]] bool hasScheduled() const { return cursor_.nextTime(spec_.inputs) <= spec_.end; }
  // How many events there have been up to now.
  [[nodiscard]] EventNumber eventCount() const { return cursor_.events(); }
  // It may reach past now. Its events print with `printer`.
  [[nodiscard]] const TraceWindow& window() const { return window_; }
  // The number of the oldest event before now that counts as kept.
  [[nodiscard]] EventNumber firstKept() const;
  // For one event of the window.
  [[nodiscard]] ValuePrinter printer(EventNumber number) const { return {program_, window_.stringsOf(number)}; }
  // Changes whenever an event's number comes to mean another event.
  [[nodiscard]] std::int64_t history() const { return history_; }
  // How many events are known to be what they were in that earlier history.
  [[nodiscard]] EventNumber eventsKeptSince(std::int64_t history) const {
    return history + 1 == history_ ? keptEvents_ : 0;
  }
  [[nodiscard]] std::vector<Watch>& watches() { return watches_; }
  [[nodiscard]] const Snapshots& snapshots() const { return snapshots_; }

 private:
  struct Refill {
    Cursor cursor;
    TraceWindow window;
    EventNumber first;
  };

  struct CloseUp {
    Time from;
    Time to;
    Cursor cursor;
    std::vector<Watch> watches;
  };

  [[nodiscard]] bool hasCloseUp(Time from, Time to) const;
  void requireLive() const;
  [[nodiscard]] EventNumber firstWanted() const;
  void begin();
  void pinLinesBeforeNow();
  void restoreNear(Time time);
  // One stretch towards `until`, as far as the next snapshot or sample.
  void advance(Time until, NumberedSink* sink, std::int64_t work);

  const Program& program_;
  Names names_;
  RunSpec spec_;
  Time firstEnd_;
  TimelineBudget budget_;
  Snapshots snapshots_;
  Cursor cursor_;
  std::optional<Cursor> furthest_;  // while the cursor is back in time
  TraceWindow window_;
  ErrorLog errors_;
  std::optional<Refill> refill_;
  std::vector<Watch> watches_;
  std::optional<Cursor> lateSampler_;
  std::optional<CloseUp> closeUp_;
  std::int64_t history_ = 0;
  EventNumber keptEvents_ = 0;  // by the last change of history
};

}  // namespace arche
