// A stretch of a run's schedule, as coarse as a picture of it needs. It is recorded by a replay of its own, so a run
// that nobody looks at pays nothing, and what is kept is bounded by the picture's width.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/replay/stretches.h"
#include "engine/replay/timeline.h"

namespace arche {

struct ScheduleRequest {
  Time from = 0;
  Time to = 0;
  Time grain = 1;  // stretches that fit in this time together may be merged
  Index firstLane = 0;
  Index laneCount = 0;
};

// One stretch, or several short ones.
struct ScheduleBlock {
  Time from = 0;
  Time to = 0;
  std::array<Time, kStatusNames.size()> spent{};  // in each status
  Occupant occupant;                              // none, if there were several
};

struct ScheduleMark {
  Time time = 0;
  LaneMark kind = LaneMark::Release;
};

struct ScheduleLane {
  std::vector<ScheduleBlock> blocks;
  std::vector<ScheduleMark> marks;  // of one kind, at least a grain apart
};

class Schedule {
 public:
  explicit Schedule(const Timeline& timeline) : timeline_(timeline) {}

  // Replays towards the request's end or the present, and says whether it has arrived. What an earlier request has
  // recorded is kept where it serves.
  bool record(const ScheduleRequest& request, std::int64_t work = Run::kUnlimitedWork);
  // The last request's lanes, up to `covered`.
  [[nodiscard]] std::vector<ScheduleLane> lanes() const;
  [[nodiscard]] Time covered() const;

 private:
  class Recorder final : public NumberedSink, public StretchReader {
   public:
    Recorder(Schedule& schedule, const Run& replayed);

   private:
    void write(const TraceEvent& /*event*/) override {}
    [[nodiscard]] bool wantsEverything() const override { return false; }
    void onStretch(const Stretch& stretch) override { schedule_.add(schedule_.lanes_, stretch); }
    void laneMarked(Index lane, LaneMark mark) override;

    Schedule& schedule_;
  };

  void adopt(const ScheduleRequest& request);
  void goOnFrom(const Cursor& snapshot);
  void rewindTo(const Cursor& snapshot);
  void add(std::vector<ScheduleLane>& lanes, const Stretch& stretch) const;

  const Timeline& timeline_;
  ScheduleRequest request_;
  std::int64_t history_ = 0;
  Time resumedAt_ = 0;  // where the cursor last started
  std::optional<Cursor> cursor_;
  std::optional<Recorder> recorder_;
  std::vector<ScheduleLane> lanes_;
};

}  // namespace arche
