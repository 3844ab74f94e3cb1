// Copies of a run, spaced by the work between them, so that any time is a short replay away. When they outgrow their
// budget every other one goes and the spacing doubles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/replay/cursor.h"

namespace arche {

struct SnapshotBudget {
  std::size_t bytes = 40U << 20U;
  std::size_t count = 1024;
  std::int64_t firstSpacing = 8192;  // in work
};

class Snapshots {
 public:
  // `origin` has not begun. It is kept whatever the budget.
  Snapshots(Cursor origin, SnapshotBudget budget);

  // The work that `cursor` may do before the next copy is due.
  [[nodiscard]] std::int64_t workUntilDue(const Cursor& cursor) const;
  void takeIfDue(const Cursor& cursor);
  void dropAfter(Time time);
  void dropAll();

  [[nodiscard]] const Cursor& origin() const { return copies_.front(); }
  // The latest copy that is not past the time, or the event.
  [[nodiscard]] const Cursor& atTime(Time time) const;
  [[nodiscard]] const Cursor& atEvent(EventNumber event) const;

  [[nodiscard]] std::size_t count() const { return copies_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  [[nodiscard]] std::int64_t spacing() const;
  void halve();
  void dropLast();

  SnapshotBudget budget_;
  std::int64_t leastSpacing_;
  std::vector<Cursor> copies_;
  std::size_t bytes_ = 0;  // of all but the origin
};

}  // namespace arche
