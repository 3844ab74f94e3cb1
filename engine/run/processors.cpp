// Each CPU keeps its ready activities sorted, those with a core among them, so choosing is taking from the end.
#include "engine/run/processors.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "engine/base/text.h"

namespace arche {
namespace {

// See Precedence::order.
constexpr std::int64_t kHasStarted = std::int64_t{1} << 62U;

Urgency higherOf(const Urgency& one, const Urgency& other) {
  return {std::max(one.priority, other.priority), std::min(one.deadline, other.deadline)};
}

auto placeIn(std::vector<CpuState::Claim>& ready, const Precedence& precedence) {
  return std::ranges::lower_bound(ready, precedence, std::greater(), &CpuState::Claim::precedence);
}

}  // namespace

Index Processors::activityOf(const PartState& part, TaskKind task) const {
  const auto* step = task == TaskKind::Job ? state_.events[part.job.event].as<event::ThreadStep>() : nullptr;
  return step != nullptr ? step->thread : map_.activityOf(part.index, task);
}

Urgency Processors::urgencyOfThread(Index thread) const {
  const Thread& declared = program_.threads[thread];
  return {declared.priority, later(state_.threads[thread].released, declared.deadline)};
}

Urgency Processors::urgencyOfJob(const Event& event) const {
  if (const auto* step = event.as<event::ThreadStep>()) return urgencyOfThread(step->thread);
  if (const auto* arrival = event.as<event::Arrival>()) return {program_.ports[arrival->port].priority};
  return {};
}

// Of the job that the part is doing.
Urgency Processors::urgencyWithWaiters(const PartState& part) const {
  Urgency urgency = urgencyOfJob(state_.events[part.job.event]);
  for (const auto& [waiter, count] : platform_.waiters[map_.timedRowOf[part.index]].counts)
    urgency = higherOf(urgency, waiter);
  return urgency;
}

std::int64_t Processors::rankOf(Index activity) const {
  const ActivityRow& row = map_.activities[activity];
  const PartState& part = state_.parts[row.part];
  Urgency urgency = activity < map_.threadCount ? urgencyOfThread(activity) : Urgency{};
  const auto isBlocking = [&](TaskKind task) {
    return part.hasAfterwork && part.component->awaits && state_.pendingOf(part).isBlocking(task);
  };
  if (part.isBusy() && activityOf(part, TaskKind::Job) == activity) {
    urgency = urgencyWithWaiters(part);
    if (isBlocking(TaskKind::Job)) urgency = higherOf(urgency, {});
  } else if (part.isBusy() && isBlocking(TaskKind::Main) && activityOf(part, TaskKind::Main) == activity) {
    urgency = higherOf(urgency, urgencyWithWaiters(part));
  }
  // Under EDF, whatever has no deadline comes after all that has one, by priority.
  if (program_.platform.cpus[row.cpu].policy == Policy::Edf && urgency.deadline != kNever) return urgency.deadline;
  return kNever + std::numeric_limits<std::int32_t>::max() - urgency.priority;
}

void Processors::askToChoose(Index cpu) {
  if (std::exchange(platform_.cpus[cpu].mustChoose, true)) return;
  platform_.cpusToChoose.push_back(cpu);
  scheduler_.askForChoice();
}

void Processors::enlist(Index activity) {
  const Precedence& precedence = platform_.activities[activity].precedence;
  std::vector<CpuState::Claim>& ready = platform_.cpus[map_.activities[activity].cpu].ready;
  if (ready.empty() || precedence < ready.back().precedence) return ready.push_back({precedence, activity});
  ready.insert(placeIn(ready, precedence), {precedence, activity});
}

void Processors::delist(Index activity) {
  std::vector<CpuState::Claim>& ready = platform_.cpus[map_.activities[activity].cpu].ready;
  if (ready.back().activity == activity) return ready.pop_back();
  auto claim = placeIn(ready, platform_.activities[activity].precedence);
  while (claim->activity != activity) ++claim;
  ready.erase(claim);
}

[[gnu::noinline]] void Processors::move(Index activity, Precedence precedence) {
  delist(activity);
  platform_.activities[activity].precedence = precedence;
  enlist(activity);
}

void Processors::takePlace(Index activity) { platform_.activities[activity].precedence.order = ++platform_.lastOrder; }

void Processors::spend(Index activity, Time time) {
  Activity& spender = platform_.activities[activity];
  spender.left = std::min(time, kNever);
  if (!spender.isReady) return goOn(activity);
  // A thread that has taken its part may have others waiting behind it.
  if (const std::int64_t rank = rankOf(activity); rank != spender.precedence.rank)
    move(activity, {rank, spender.precedence.order});
}

void Processors::goOn(Index activity) {
  Activity& spender = platform_.activities[activity];
  const ActivityRow& row = map_.activities[activity];
  if (spender.left == 0 || state_.parts[row.part].health != Health::Up) return;
  if (spender.precedence.order == 0) takePlace(activity);
  if (spender.precedence.order > 0) spender.sliceLeft = program_.platform.cpus[row.cpu].slice;
  spender.precedence.rank = rankOf(activity);
  spender.isReady = true;
  enlist(activity);
  askToChoose(row.cpu);
  tellOf(activity);
}

void Processors::pause(Index activity) {
  Activity& spender = platform_.activities[activity];
  if (!std::exchange(spender.isReady, false)) return;
  delist(activity);
  if (spender.core != kNone) stop(spender.core);
  askToChoose(map_.activities[activity].cpu);
}

void Processors::leave(Index activity) {
  pause(activity);
  platform_.activities[activity] = {};
}

[[gnu::noinline]] void Processors::leave(const PartState& part, TaskKind task) { leave(activityOf(part, task)); }

[[gnu::noinline]] void Processors::addWaiter(const PartState& part, Index event) {
  Waiters& waiters = platform_.waiters[map_.timedRowOf[part.index]];
  const Event& job = state_.events[event];
  const Urgency urgency = urgencyOfJob(job);
  const auto alike = std::ranges::find(waiters.counts, urgency, &std::pair<Urgency, Index>::first);
  alike == waiters.counts.end() ? void(waiters.counts.emplace_back(urgency, 1)) : void(++alike->second);
  if (++waiters.total > limits::kBacklog) {
    const Cpu& cpu = program_.platform.cpus[program_.platform.timedParts[map_.timedRowOf[part.index]].cpu];
    const std::string& path = program_.parts[part.index].path;
    tracer_.endRun(part.index, concat(cpu.owner == kNone ? concat("the cpu ", cpu.name) : concat("the CPU of ", path),
                                      " is overloaded: the queue of ", path, " has outgrown its limit of ",
                                      limits::kBacklog, " jobs; send more slowly, or take less time over each"));
  }

  // A thread has had its place since its release. Any other job gets one now, for when its turn comes.
  const auto* step = job.as<event::ThreadStep>();
  const std::int64_t order =
      step != nullptr ? platform_.activities[step->thread].precedence.order : ++platform_.lastOrder;
  if (platform_.jobOrders.size() <= event) platform_.jobOrders.resize(std::size_t{event} + 1);
  platform_.jobOrders[event] = order;

  // The holder stands in for a waiter that is more urgent, in that one's place.
  if (!part.isBusy()) return;
  const Index holder = activityOf(part, TaskKind::Job);
  if (!platform_.activities[holder].isReady) return part.component->awaits ? rankAgain(part) : void();
  const std::int64_t rank = rankOf(holder);
  if (rank == platform_.activities[holder].precedence.rank) return;
  move(holder, {rank, order});
  askToChoose(map_.activities[holder].cpu);
}

void Processors::forgetWaiter(const PartState& part, Index event) {
  Waiters& waiters = platform_.waiters[map_.timedRowOf[part.index]];
  const auto alike =
      std::ranges::find(waiters.counts, urgencyOfJob(state_.events[event]), &std::pair<Urgency, Index>::first);
  if (--alike->second == 0) waiters.counts.erase(alike);
  --waiters.total;
}

[[gnu::noinline]] void Processors::removeWaiter(const PartState& part, Index event) {
  forgetWaiter(part, event);
  if (state_.events[event].as<event::ThreadStep>() == nullptr)
    platform_.activities[map_.activityOf(part.index, TaskKind::Job)].precedence.order = platform_.jobOrders[event];
}

[[gnu::noinline]] void Processors::withdrawWaiter(const PartState& part, Index event) {
  forgetWaiter(part, event);
  rankAgain(part);
}

[[gnu::noinline]] void Processors::rankAgain(const PartState& part) {
  for (const TaskKind task : {TaskKind::Job, TaskKind::Main}) {
    if (task == TaskKind::Job && !part.isBusy()) continue;
    const Index activity = activityOf(part, task);
    const Activity& ranked = platform_.activities[activity];
    const std::int64_t rank = ranked.isReady ? rankOf(activity) : ranked.precedence.rank;
    if (rank == ranked.precedence.rank) continue;
    move(activity, {rank, ranked.precedence.order});
    askToChoose(map_.activities[activity].cpu);
  }
}

std::span<const Index> Processors::takeAlarms() {
  Alarms& alarms = platform_.alarms;
  ringing_.clear();
  do {
    ringing_.push_back(alarms.earliestCore());
    alarms.clear(ringing_.back());
  } while (alarms.earliest() == state_.now);
  if (ringing_.size() > 1) sortRinging();
  return ringing_;
}

// A heap sort is less code than std::sort, and every page carries this code.
[[gnu::noinline]] void Processors::sortRinging() {
  const auto isEarlier = [this](Index one, Index other) {
    return platform_.cores[one].order < platform_.cores[other].order;
  };
  std::ranges::make_heap(ringing_, isEarlier);
  std::ranges::sort_heap(ringing_, isEarlier);
}

Index Processors::endStretch(Index core) {
  count(core);
  const Index activity = platform_.cores[core].activity;
  askToChoose(map_.activities[activity].cpu);
  return platform_.activities[activity].left == 0 ? activity : kNone;
}

void Processors::choose() {
  for (const Index cpu : platform_.cpusToChoose) {
    chooseOn(cpu);
    platform_.cpus[cpu].mustChoose = false;
  }
  platform_.cpusToChoose.clear();
}

void Processors::chooseOn(Index cpu) {
  const Cpu& declared = program_.platform.cpus[cpu];
  const Index first = map_.firstCores[cpu];

  // Whoever has used up its slice goes behind its equals.
  for (Index core = first; declared.slice != kNever && core < first + declared.cores; ++core) {
    const Index activity = platform_.cores[core].activity;
    if (activity == kNone || platform_.activities[activity].sliceLeft > 0) continue;
    platform_.activities[activity].sliceLeft = declared.slice;
    move(activity, {platform_.activities[activity].precedence.rank, ++platform_.lastOrder});
  }

  if (declared.cores == 1) {
    const std::vector<CpuState::Claim>& ready = platform_.cpus[cpu].ready;
    const Index present = platform_.cores[first].activity;
    if (ready.empty()) return platform_.alarms.clear(first);
    const Index next = present != kNone && declared.policy == Policy::Cooperative ? present : ready.back().activity;
    if (present != kNone && present != next) stop(first);
    return give(first, next, declared);
  }

  // An activity may move from one core to another, so all stop before any starts.
  pick(cpu);
  for (Index i = 0; i < declared.cores; ++i) {
    const Index activity = platform_.cores[first + i].activity;
    if (activity != kNone && activity != picked_[i]) stop(first + i);
  }
  for (Index i = 0; i < declared.cores; ++i) {
    picked_[i] == kNone ? platform_.alarms.clear(first + i) : give(first + i, picked_[i], declared);
  }
}

// The core is free, or has this activity already.
void Processors::give(Index core, Index activity, const Cpu& cpu) {
  CoreState& given = platform_.cores[core];
  if (given.activity == kNone) start(core, activity, cpu.switchTime);
  Activity& spender = platform_.activities[activity];
  if (const auto [rank, order] = spender.precedence; order > 0) {
    CpuState::Claim& first = platform_.cpus[map_.activities[activity].cpu].ready.back();
    if (first.activity == activity) {
      first.precedence.order = spender.precedence.order = order - kHasStarted;
    } else {
      move(activity, {rank, order - kHasStarted});
    }
  }
  if (std::exchange(given.isCounting, true)) return;
  given.order = ++platform_.lastOrder;
  platform_.alarms.set(core, later(given.countsFrom, std::min(spender.left, spender.sliceLeft)));
}

// Fills `picked_` with the most urgent activities that can run together.
[[gnu::noinline]] void Processors::pick(Index cpu) {
  const Cpu& declared = program_.platform.cpus[cpu];
  const Index first = map_.firstCores[cpu];
  const std::vector<CpuState::Claim>& ready = platform_.cpus[cpu].ready;
  const bool preempts = declared.policy != Policy::Cooperative;
  picked_.resize(declared.cores);
  Index free = 0;
  for (Index i = 0; i < declared.cores; ++i) {
    picked_[i] = preempts ? kNone : platform_.cores[first + i].activity;
    free += picked_[i] == kNone ? 1 : 0;
  }

  unpinned_.clear();
  for (auto claim = ready.rbegin(); claim != ready.rend() && free > 0; ++claim) {
    const Index pin = map_.activities[claim->activity].core;
    if (!preempts && platform_.activities[claim->activity].core != kNone) continue;
    if (pin != kNone && picked_[pin] != kNone) continue;
    pin == kNone ? unpinned_.push_back(claim->activity) : void(picked_[pin] = claim->activity);
    --free;
  }

  // Each stays where it is, unless a pinned one needs that core.
  for (Index& activity : unpinned_) {
    const Index core = platform_.activities[activity].core;
    if (core != kNone && picked_[core - first] == kNone) picked_[core - first] = std::exchange(activity, kNone);
  }
  auto next = picked_.begin();
  for (const Index activity : unpinned_) {
    if (activity == kNone) continue;
    while (*next != kNone) ++next;
    *next = activity;
  }
}

void Processors::start(Index core, Index activity, Time switchTime) {
  CoreState& taken = platform_.cores[core];
  taken.activity = activity;
  taken.countsFrom = later(state_.now, switchTime);
  taken.busy.begin(state_.now);
  platform_.activities[activity].core = core;
  tracer_.laneChanged(core);
  tellOf(activity);
}

// Takes the time so far off the core's activity. Its alarm is set again, or cleared, when its CPU chooses.
void Processors::count(Index core) {
  CoreState& counted = platform_.cores[core];
  counted.isCounting = false;
  if (counted.countsFrom >= state_.now) return;
  const Time spent = state_.now - std::exchange(counted.countsFrom, state_.now);
  Activity& spender = platform_.activities[counted.activity];
  spender.left -= spent;
  spender.sliceLeft -= spent;
}

void Processors::stop(Index core) {
  count(core);
  CoreState& freed = platform_.cores[core];
  const Index activity = std::exchange(freed.activity, kNone);
  freed.busy.end(state_.now);
  platform_.activities[activity].core = kNone;
  tracer_.laneChanged(core);
  tellOf(activity);
}

void Processors::tellOf(Index activity) {
  if (activity < map_.threadCount) tracer_.laneChanged(map_.threadLane(activity));
}

}  // namespace arche
