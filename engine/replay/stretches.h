// A run's schedule as stretches of time: on each lane, what it was doing from when to when. The page's view and the
// Perfetto file are both made from these.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/run/run.h"

namespace arche {

struct Stretch {
  Index lane = kNone;
  Time from = 0;
  Time to = 0;
  Status status = Status::Idle;
  Occupant occupant;
};

enum class LaneKind : std::uint8_t { Core, Thread, Channel };

struct LaneTitle {
  LaneKind kind = LaneKind::Core;
  std::string name;
};

// None with the platform off.
std::vector<LaneTitle> laneTitles(const Program& program);

// Give it to a sink as its `lanes`. It tells of no stretch that is idle or lasts no time.
class StretchReader : public LaneSink {
 public:
  StretchReader(const StretchReader&) = delete;
  StretchReader& operator=(const StretchReader&) = delete;

  // Visits the stretches that have not ended, as far as now.
  template <typename Visit>
  void forEachOpen(Visit visit) const {
    for (Index lane = 0; lane < open_.size(); ++lane) cut(lane, visit);
  }

 protected:
  // The lanes start as they now stand in the run, which must outlive this.
  explicit StretchReader(const Run& run);
  ~StretchReader() = default;

  virtual void onStretch(const Stretch& stretch) = 0;
  [[nodiscard]] const Run& run() const { return run_; }

 private:
  struct Open {
    LaneState state;
    Time from = 0;
  };

  void laneChanged(Index lane) final;

  template <typename Visit>
  void cut(Index lane, Visit visit) const {
    const auto& [state, from] = open_[lane];
    const Time switched = std::clamp(state.runsFrom, from, run_.now());
    if (switched > from) visit(Stretch{lane, from, switched, Status::Switching, state.occupant});
    if (run_.now() > switched && state.status != Status::Idle)
      visit(Stretch{lane, switched, run_.now(), state.status, state.occupant});
  }

  const Run& run_;
  std::vector<Open> open_;
};

}  // namespace arche
