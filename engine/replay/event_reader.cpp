// The replaying cursor is kept between calls, so reading on from where the last call stopped costs no second replay.
#include "engine/replay/event_reader.h"

#include <algorithm>

namespace arche {
namespace {

class VisitingSink final : public NumberedSink {
 public:
  VisitingSink(EventNumber from, const EventReader::Visit& visit) : from_(from), visit_(visit) {}

  void write(const TraceEvent& event) override {
    if (next >= from_) visit_(next, event, run->values());
    ++next;
  }

 private:
  EventNumber from_;
  const EventReader::Visit& visit_;
};

}  // namespace

EventNumber EventReader::read(const Timeline& timeline, EventNumber from, EventNumber to, std::int64_t& work,
                              const Visit& visit) {
  const TraceWindow& window = timeline.window();
  while (from < to && work > 0) {
    if (from < window.first() || from >= window.end()) {
      from = replay(timeline, from, to, work, visit);
    } else {
      visit(from, window.at(from), timeline.printer(from));
      ++from;
      --work;
    }
  }
  return from;
}

EventNumber EventReader::replay(const Timeline& timeline, EventNumber from, EventNumber to, std::int64_t& work,
                                const Visit& visit) {
  const Cursor& nearest = timeline.snapshots().atEvent(from);
  if (!cursor_ || history_ != timeline.history() || cursor_->events() > from || cursor_->effort() < nearest.effort()) {
    cursor_ = nearest;
    history_ = timeline.history();
  }
  Cursor& cursor = *cursor_;
  VisitingSink sink(from, visit);
  const std::int64_t before = cursor.effort();
  // A unit of work makes about one event, so this goes little further than it must.
  cursor.advancePartly(timeline.spec().inputs, timeline.reached(), &sink, std::min(work, to - cursor.events()));
  work -= std::max<std::int64_t>(cursor.effort() - before, 1);
  return std::max(from, cursor.events());
}

}  // namespace arche
