// The first copy is the run before instant 0. It is never dropped, so every time has a snapshot at or before it.
#include "engine/replay/snapshots.h"

#include <algorithm>
#include <utility>

namespace arche {
namespace {

// Copying this many bytes costs a fraction of one unit of work, so copies never dominate a large model's run.
constexpr std::size_t kBytesPerWork = 4;

}  // namespace

Snapshots::Snapshots(Cursor origin, SnapshotBudget budget) : budget_(budget), leastSpacing_(budget.firstSpacing) {
  copies_.push_back(std::move(origin));
}

std::int64_t Snapshots::spacing() const {
  return std::max(leastSpacing_, static_cast<std::int64_t>(copies_.back().bytes() / kBytesPerWork));
}

std::int64_t Snapshots::workUntilDue(const Cursor& cursor) const {
  return copies_.back().effort() + spacing() - cursor.effort();
}

void Snapshots::takeIfDue(const Cursor& cursor) {
  if (workUntilDue(cursor) > 0) return;
  while (bytes_ + cursor.bytes() > budget_.bytes || copies_.size() >= budget_.count) {
    leastSpacing_ = std::min(2 * spacing(), Run::kUnlimitedWork / 2);
    if (copies_.size() == 1) return;
    halve();
  }
  copies_.push_back(cursor);
  bytes_ += copies_.back().bytes();
}

void Snapshots::halve() {
  std::vector<Cursor> kept;
  bytes_ = 0;
  for (std::size_t i = 0; i < copies_.size(); i += 2) {
    if (i > 0) bytes_ += copies_[i].bytes();
    kept.push_back(std::move(copies_[i]));
  }
  copies_ = std::move(kept);
}

void Snapshots::dropLast() {
  bytes_ -= copies_.back().bytes();
  copies_.pop_back();
}

void Snapshots::dropAfter(Time time) {
  while (copies_.size() > 1 && copies_.back().run.now() > time) dropLast();
  if (copies_.size() == 1) leastSpacing_ = budget_.firstSpacing;
}

void Snapshots::dropAll() { dropAfter(-1); }

const Cursor& Snapshots::atTime(Time time) const {
  const auto isPast = [](Time wanted, const Cursor& copy) { return wanted < copy.run.now(); };
  return *(std::upper_bound(copies_.begin() + 1, copies_.end(), time, isPast) - 1);
}

const Cursor& Snapshots::atEvent(EventNumber event) const {
  const auto isPast = [](EventNumber wanted, const Cursor& copy) { return wanted < copy.events(); };
  return *(std::upper_bound(copies_.begin() + 1, copies_.end(), event, isPast) - 1);
}

}  // namespace arche
