// A pointer mostly moves forward along a plot, so the cursor is kept, and goes back to a snapshot only when that is
// nearer or the time is behind it.
#include "engine/replay/look_back.h"

namespace arche {

bool LookBack::seek(Time time, std::int64_t work) {
  const Cursor& snapshot = timeline_.snapshots().atTime(time);
  const bool isOnTheWay = cursor_ && history_ == timeline_.history() && cursor_->run.now() <= time &&
                          cursor_->run.now() >= snapshot.run.now();
  if (!isOnTheWay) cursor_ = snapshot;
  history_ = timeline_.history();
  cursor_->advance(timeline_.spec().inputs, time, nullptr, work);
  return !cursor_->isShortOf(time);
}

void LookBack::appendJson(std::string& out, const Probe& probe) {
  if (cursor_) cursor_->run.appendJson(out, probe);
}

}  // namespace arche
