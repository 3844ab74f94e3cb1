// With no platform a release is a job at once, or is skipped at once, and nothing else here is reached.
#include "engine/run/threads.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace arche {

void Threads::start(Index thread) {
  const Thread& declared = program_.threads[thread];
  const PartState& part = state_.parts[declared.part];
  if (part.isStoodIn) return;
  scheduler_.schedule(later(state_.now, declared.offset), part.index, event::ThreadRelease{thread, part.life});
}

void Threads::comeRound(PartState& part, Index thread) {
  scheduler_.schedule(later(state_.now, program_.threads[thread].period), part.index,
                      event::ThreadRelease{thread, part.life});
  ThreadState& progress = state_.threads[thread];
  if (!progress.isUnfinished) [[likely]] {
    if (program_.platform.isOn || part.isDiverted) [[unlikely]]
      return release(part, thread);
    progress.isUnfinished = true;
    return jobs_.offerStep(part, thread);
  }
  if (program_.platform.exists) {
    progress.isReleaseDue = true;
    return putOff(thread);
  }
  checkDeadline(thread);
  skip(thread);
}

[[gnu::noinline, gnu::flatten]] void Threads::release(PartState& part, Index thread) {
  const Thread& declared = program_.threads[thread];
  ThreadState& progress = state_.threads[thread];
  progress.isUnfinished = true;
  progress.released = state_.now;
  ++progress.releases;
  tracer_.laneMarked(map_.threadLane(thread), LaneMark::Release);
  // The usual deadline is the next release, which needs no event of its own.
  if (declared.deadline != declared.period)
    scheduler_.schedule(later(state_.now, declared.deadline), part.index, event::Deadline{thread, progress.releases});
  if (!part.takesTime) return takePart(part, thread);

  processors_.takePlace(thread);
  Slot* const data = state_.data.data();
  const Time own = draw(declared.wcet, data);
  const Time time = later(own, draw(map_.stepWcets[thread], data));
  if (time == 0) return takePart(part, thread);
  processors_.spend(thread, time);
  if (part.health != Health::Up) tracer_.laneChanged(map_.threadLane(thread));
}

void Threads::takePart(PartState& part, Index thread) {
  if (part.health == Health::Frozen) [[unlikely]] {
    const Index step = state_.events.create(part.index, event::ThreadStep{thread});
    state_.events.append(state_.platform.faults.outages[part.index].held, step);
  } else {
    if (part.takesTime && part.isBusy()) processors_.pause(thread);
    jobs_.offerStep(part, thread);
  }
  tracer_.laneChanged(map_.threadLane(thread));
}

void Threads::putOff(Index thread) {
  if (std::exchange(state_.threads[thread].isUnderReview, true)) return;
  state_.platform.threadsToReview.push_back(thread);
  scheduler_.askForChoice();
}

[[gnu::noinline]] void Threads::review() {
  std::vector<Index>& threads = state_.platform.threadsToReview;
  for (const Index thread : threads) {
    ThreadState& progress = state_.threads[thread];
    progress.isUnderReview = false;
    if (progress.isUnfinished) checkDeadline(thread);
    if (!std::exchange(progress.isReleaseDue, false)) continue;
    progress.isUnfinished ? skip(thread) : release(state_.parts[program_.threads[thread].part], thread);
  }
  threads.clear();
}

// With no platform the miss is only counted, so that the trace is the same with the platform on and off.
[[gnu::noinline]] void Threads::checkDeadline(Index thread) {
  const Thread& declared = program_.threads[thread];
  ThreadState& progress = state_.threads[thread];
  if (!program_.platform.isOn || later(progress.released, declared.deadline) != state_.now) return;
  ++progress.misses;
  tracer_.laneMarked(map_.threadLane(thread), LaneMark::Miss);
  if (program_.platform.exists) tracer_.missDeadline(declared.part, {thread, progress.released});
}

[[gnu::noinline]] void Threads::skip(Index thread) {
  const Thread& declared = program_.threads[thread];
  tracer_.laneMarked(map_.threadLane(thread), LaneMark::Skip);
  if (state_.threads[thread].skipped++ > 0) return;
  tracer_.note(declared.part, declared.place,
               concat("thread ", declared.name, " overran its period of ", durationText(declared.period),
                      "; a release is skipped whenever the previous step is unfinished"));
}

void Threads::abandon(Index thread) {
  ThreadState& progress = state_.threads[thread];
  progress.isUnfinished = progress.isReleaseDue = false;
}

}  // namespace arche
