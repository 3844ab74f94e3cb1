// The grain is a power of two, so a picture whose range grows while the run plays keeps its grain for a while. When it
// does double, the blocks are merged again, and nothing is replayed.
#include "engine/replay/schedule.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

namespace arche {
namespace {

void addBlock(ScheduleLane& lane, const ScheduleBlock& block, Time grain) {
  if (lane.blocks.empty() || block.to - lane.blocks.back().from > grain) return lane.blocks.push_back(block);
  ScheduleBlock& last = lane.blocks.back();
  last.to = block.to;
  for (std::size_t status = 0; status < last.spent.size(); ++status) last.spent[status] += block.spent[status];
  if (last.occupant != block.occupant) last.occupant = {};
}

void addMark(ScheduleLane& lane, const ScheduleMark& mark, Time grain) {
  for (const ScheduleMark& earlier : lane.marks | std::views::reverse) {
    if (mark.time - earlier.time >= grain) break;
    if (earlier.kind == mark.kind) return;
  }
  lane.marks.push_back(mark);
}

void dropAfter(ScheduleLane& lane, Time time) {
  while (!lane.marks.empty() && lane.marks.back().time > time) lane.marks.pop_back();
  while (!lane.blocks.empty() && lane.blocks.back().from >= time) lane.blocks.pop_back();
  if (lane.blocks.empty() || lane.blocks.back().to <= time) return;
  // A merged block does not know where in it each status was, so each keeps its share.
  ScheduleBlock& last = lane.blocks.back();
  const Time whole = last.to - last.from;
  const Time kept = time - last.from;
  const double share = static_cast<double>(kept) / static_cast<double>(whole);
  for (Time& spent : last.spent) spent = spent == whole ? kept : static_cast<Time>(static_cast<double>(spent) * share);
  last.to = time;
}

}  // namespace

Schedule::Recorder::Recorder(Schedule& schedule, const Run& replayed) : StretchReader(replayed), schedule_(schedule) {
  TraceSink::lanes = this;
}

void Schedule::Recorder::laneMarked(Index lane, LaneMark mark) {
  const ScheduleRequest& request = schedule_.request_;
  const Time now = StretchReader::run().now();
  if (lane - request.firstLane < request.laneCount && now >= request.from)
    addMark(schedule_.lanes_[lane - request.firstLane], {now, mark}, request.grain);
}

bool Schedule::record(const ScheduleRequest& request, std::int64_t work) {
  adopt(request);
  const Time goal = std::min(request_.to, timeline_.now());
  if (!cursor_ || !recorder_ || goal < request_.from || cursor_->run.now() > goal) return true;
  cursor_->advance(timeline_.spec().inputs, goal, &*recorder_, work);
  return !cursor_->isShortOf(goal);
}

void Schedule::adopt(const ScheduleRequest& request) {
  const ScheduleRequest old = std::exchange(request_, request);
  request_.grain = static_cast<Time>(std::bit_floor(static_cast<std::uint64_t>(std::max<Time>(request.grain, 1))));
  const bool hasNewInput = timeline_.eventsKeptSince(history_) > 0;
  const bool serves = cursor_ && (history_ == timeline_.history() || hasNewInput) && old.from == request_.from &&
                      old.grain <= request_.grain && old.firstLane == request_.firstLane &&
                      old.laneCount == request_.laneCount;
  history_ = timeline_.history();
  if (!serves) {
    lanes_.assign(request_.laneCount, {});
    return goOnFrom(timeline_.snapshots().atTime(request_.from - 1));
  }
  if (hasNewInput && cursor_->run.now() >= timeline_.spec().inputs.back().time)
    rewindTo(timeline_.snapshots().atTime(timeline_.spec().inputs.back().time - 1));
  if (old.grain == request_.grain) return;
  for (ScheduleLane& lane : lanes_) {
    const ScheduleLane fine = std::exchange(lane, {});
    for (const ScheduleBlock& block : fine.blocks) addBlock(lane, block, request_.grain);
    for (const ScheduleMark& mark : fine.marks) addMark(lane, mark, request_.grain);
  }
}

void Schedule::goOnFrom(const Cursor& snapshot) {
  resumedAt_ = snapshot.run.now();
  recorder_.emplace(*this, cursor_.emplace(snapshot).run);
}

void Schedule::rewindTo(const Cursor& snapshot) {
  if (recorder_) recorder_->forEachOpen([this](const Stretch& stretch) { add(lanes_, stretch); });
  // The first snapshot is from before instant 0, so that instant is recorded again.
  const bool isOrigin = &snapshot == &timeline_.snapshots().origin();
  for (ScheduleLane& lane : lanes_) dropAfter(lane, isOrigin ? -1 : snapshot.run.now());
  goOnFrom(snapshot);
}

void Schedule::add(std::vector<ScheduleLane>& lanes, const Stretch& stretch) const {
  const Index row = stretch.lane - request_.firstLane;
  if (row >= request_.laneCount || stretch.to <= request_.from) return;
  ScheduleBlock block{std::max(stretch.from, request_.from), stretch.to, {}, stretch.occupant};
  const auto status = static_cast<std::size_t>(stretch.status);
  // A rewind cuts a stretch in two.
  std::vector<ScheduleBlock>& blocks = lanes[row].blocks;
  const bool goesOn = !blocks.empty() && blocks.back().to == block.from && block.from == resumedAt_ &&
                      blocks.back().occupant == block.occupant &&
                      blocks.back().spent[status] == blocks.back().to - blocks.back().from;
  if (goesOn) {
    block.from = blocks.back().from;
    blocks.pop_back();
  }
  block.spent[status] = block.to - block.from;
  addBlock(lanes[row], block, request_.grain);
}

Time Schedule::covered() const { return std::min({cursor_ ? cursor_->run.now() : 0, request_.to, timeline_.now()}); }

std::vector<ScheduleLane> Schedule::lanes() const {
  std::vector<ScheduleLane> lanes = lanes_;
  if (recorder_) recorder_->forEachOpen([&](const Stretch& stretch) { add(lanes, stretch); });
  for (ScheduleLane& lane : lanes) dropAfter(lane, covered());
  return lanes;
}

}  // namespace arche
