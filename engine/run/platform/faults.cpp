// A part that is not up, and every part once a link has had a fault, is diverted: its arrivals leave the kernel's usual
// way, which therefore tests for no fault.
#include "engine/run/platform/faults.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/run/platform/link_faults.h"
#include "engine/run/platform/measuring.h"

namespace arche {
namespace {

// What ends it.
FaultKind endOf(FaultKind kind) {
  if (kind == FaultKind::Crash) return FaultKind::Restart;
  return kind == FaultKind::Freeze ? FaultKind::Resume : FaultKind::Heal;
}

// Whom its record is filed under.
Index partOf(const Program& program, const FaultInput& fault) {
  if (!fault.parts.empty()) return fault.parts[0].first;
  const Index port = fault.port != kNone ? fault.port : fault.cut.port;
  return port == kNone ? 0 : program.ports[port].part;
}

}  // namespace

void Faults::start() {
  if (state_.chance) {
    for (const Mishap& mishap : state_.chance->mishaps) {
      if (mishap.kind == Mishap::Kind::FaultBlock)
        scheduler_.schedule(mishap.time, 0, event::FaultBegins{mishap.row, mishap.choice});
    }
    return;
  }
  for (Index block = 0; block < program_.platform.faults.size(); ++block) {
    const PlannedFault& planned = program_.platform.faults[block];
    planned.meanGap > 0 ? scheduleNext(block) : scheduler_.schedule(planned.at, 0, event::FaultBegins{block});
  }
}

void Faults::scheduleNext(Index block) {
  const PlannedFault& planned = program_.platform.faults[block];
  const double gap = random::exponential(state_.data[planned.stream]) * static_cast<double>(planned.meanGap);
  const auto rounded = static_cast<Time>(std::min(std::round(gap), static_cast<double>(kNever)));
  scheduler_.schedule(later(state_.now, rounded), 0, event::FaultBegins{block});
}

void Faults::begin(const event::FaultBegins& due) {
  const PlannedFault& planned = program_.platform.faults[due.block];
  const std::vector<FaultInput>& choices = map_.faultChoices[due.block];
  Index choice = due.choice;
  if (choice == kNone)
    choice = planned.drawsOne ? static_cast<Index>(random::upTo(state_.data[planned.stream], sizeOf(choices) - 1)) : 0;
  if (tracer_.steps() != nullptr) tracer_.steps()->blockBegan(due.block, choice);
  const Time until = later(state_.now, planned.length);
  write(choices[choice], planned.kind, due.block);
  impose(choices[choice], until);
  if (until != kNever) scheduler_.schedule(until, 0, event::FaultEnds{due.block, choice});
}

// An input may have ended it already, or another fault may outlast it. Then there is nothing to tell.
void Faults::end(const event::FaultEnds& due) {
  const FaultInput& fault = map_.faultChoices[due.block][due.choice];
  if (wouldLift(fault)) {
    write(fault, endOf(fault.kind), due.block);
    lift(fault);
  }
  if (program_.platform.faults[due.block].meanGap > 0 && !state_.chance) scheduleNext(due.block);
}

void Faults::take(const FaultInput& input) {
  write(input, input.kind, kNone);
  if (input.kind == FaultKind::Restart || input.kind == FaultKind::Resume)
    return bringBack(input, input.kind == FaultKind::Restart ? Health::Crashed : Health::Frozen, kNever);
  if (input.kind != FaultKind::Heal) return impose(input, kNever);
  if (!input.targets.empty()) return healCut(input.cut);
  faults_.partitions.clear();
  faults_.cuts.clear();
  while (!faults_.stuck.empty()) unstick(faults_.stuck.begin());
}

// To heal a port is to heal each of its links too.
void Faults::healCut(const Cut& healed) {
  std::erase_if(faults_.cuts, [&](const auto& entry) {
    const Cut& cut = entry.first;
    const bool isOfPort = healed.port != kNone && healed.farPort == kNone;
    return cut == healed || (isOfPort && (cut.port == healed.port || cut.farPort == healed.port));
  });
}

void Faults::write(const FaultInput& fault, FaultKind kind, Index block) {
  ++faults_.count;
  std::string targets;
  tracer_.write(partOf(program_, fault), [&] {
    for (const std::string& target : fault.targets) append(targets, targets.empty() ? "" : ", ", target);
    return trace::Fault{kind, block, targets, kind == fault.kind ? std::string_view(fault.value) : ""};
  });
}

void Faults::impose(const FaultInput& fault, Time until) {
  if (fault.kind == FaultKind::Stuck) return stick(fault, until);
  if (fault.kind == FaultKind::Cut) {
    Time& end = faults_.cuts[fault.cut];
    end = std::max(end, until);
    return divertAll();
  }
  if (fault.kind == FaultKind::Partition) {
    auto same = findPartition(fault);
    if (same == faults_.partitions.end()) same = faults_.partitions.insert(same, {fault.parts, until});
    same->until = std::max(same->until, until);
    return divertAll();
  }
  for (const auto [first, end] : fault.parts) {
    for (PartState& part : std::span(state_.parts).subspan(first, end - first))
      fault.kind == FaultKind::Crash ? crash(part, until) : freeze(part, until);
  }
  if (fault.kind == FaultKind::Crash) transport_.loseQueuedFrames(fault.parts);
}

std::vector<FaultState::Partition>::iterator Faults::findPartition(const FaultInput& fault) {
  return std::ranges::find(faults_.partitions, fault.parts, &FaultState::Partition::parts);
}

std::vector<FaultState::StuckField>::iterator Faults::findStuck(const FaultInput& fault) {
  return std::ranges::find(faults_.stuck, fault.field.slot, [](const auto& stuck) { return stuck.field.slot; });
}

bool Faults::isDue(Index part, Health health, Time until) const {
  return state_.parts[part].health == health && faults_.outages.at(part).until <= until;
}

bool Faults::wouldLift(const FaultInput& fault) {
  if (fault.kind == FaultKind::Cut) return faults_.cuts.contains(fault.cut) && faults_.cuts[fault.cut] <= state_.now;
  if (fault.kind == FaultKind::Stuck) {
    const auto stuck = findStuck(fault);
    return stuck != faults_.stuck.end() && stuck->until <= state_.now;
  }
  if (fault.kind == FaultKind::Partition) {
    const auto partition = findPartition(fault);
    return partition != faults_.partitions.end() && partition->until <= state_.now;
  }
  const Health health = fault.kind == FaultKind::Crash ? Health::Crashed : Health::Frozen;
  return std::ranges::any_of(fault.parts, [&](const PartRange& range) {
    return std::ranges::any_of(std::views::iota(range.first, range.end),
                               [&](Index part) { return isDue(part, health, state_.now); });
  });
}

void Faults::lift(const FaultInput& fault) {
  switch (fault.kind) {
    case FaultKind::Cut:
      return void(faults_.cuts.erase(fault.cut));
    case FaultKind::Stuck:
      return unstick(findStuck(fault));
    case FaultKind::Partition:
      return void(faults_.partitions.erase(findPartition(fault)));
    default:
      return bringBack(fault, fault.kind == FaultKind::Crash ? Health::Crashed : Health::Frozen, state_.now);
  }
}

// What the parts now have to do goes before whatever else the instant has for them.
void Faults::bringBack(const FaultInput& fault, Health health, Time until) {
  EventList events;
  std::vector<Index> restarted;
  for (const auto [first, end] : fault.parts) {
    for (PartState& part : std::span(state_.parts).subspan(first, end - first)) {
      if (!isDue(part.index, health, until)) continue;
      part.health = Health::Up;
      health == Health::Crashed ? restart(part, events) : resume(part, events);
      faults_.outages.erase(part.index);
      if (health == Health::Crashed)
        restarted.insert(restarted.end(), map_.threadsOf(part.index).begin(), map_.threadsOf(part.index).end());
    }
  }
  scheduler_.scheduleFirst(events);
  std::ranges::sort(restarted);
  for (const Index thread : restarted) threads_.start(thread);
}

template <typename Visit>
void Faults::forEachActivity(const PartState& part, Visit visit) {
  if (part.takesTime) {
    for (const Index thread : map_.threadsOf(part.index)) visit(thread);
    for (const TaskKind task : {TaskKind::Job, TaskKind::Main}) visit(map_.activityOf(part.index, task));
  }
  for (const Index thread : map_.threadsOf(part.index)) tracer_.laneChanged(map_.threadLane(thread));
}

void Faults::crash(PartState& part, Time until) {
  FaultState::Outage& outage = faults_.outages[part.index];
  outage.until = part.health == Health::Crashed ? std::max(outage.until, until) : until;
  if (std::exchange(part.health, Health::Crashed) == Health::Crashed) return;
  part.isDiverted = true;
  ++part.life;
  while (!outage.held.empty()) jobs_.discard(state_.events.takeFirst(outage.held));
  // Emptying a mailbox moves its jobs' activity in the line for a core, which it must have left by then.
  forEachActivity(part, [this](Index activity) { processors_.pause(activity); });
  jobs_.abandon(part);
  for (const Index thread : map_.threadsOf(part.index)) threads_.abandon(thread);
  forEachActivity(part, [this](Index activity) { processors_.leave(activity); });
  state_.network.solver.forgetCrossing(part.index);
}

void Faults::restart(PartState& part, EventList& events) {
  const std::vector<Slot>& first = state_.firstValues ? *state_.firstValues : program_.data;
  for (const Variable& variable : part.component->variables) {
    if (variable.kind != VariableKind::Var || variable.isPersistent) continue;
    const Index at = part.data + variable.offset;
    std::copy_n(first.begin() + at, program_.types[variable.type].size, state_.data.begin() + at);
  }
  state_.network.solver.touch(part.index);
  jobs_.listStart(part, events);
}

void Faults::freeze(PartState& part, Time until) {
  if (part.health == Health::Crashed) return;
  FaultState::Outage& outage = faults_.outages[part.index];
  outage.until = part.health == Health::Frozen ? std::max(outage.until, until) : until;
  part.health = Health::Frozen;
  part.isDiverted = true;
  forEachActivity(part, [this](Index activity) { processors_.pause(activity); });
  state_.network.solver.forgetCrossing(part.index);
}

void Faults::resume(PartState& part, EventList& events) {
  forEachActivity(part, [this](Index activity) { processors_.goOn(activity); });
  const EventList& held = faults_.outages[part.index].held;
  if (!held.empty()) state_.events.append(events, held);
  // The network has moved on meanwhile.
  state_.events.append(events, state_.events.create(part.index, event::TestWhens{}));
}

void Faults::stick(const FaultInput& fault, Time until) {
  auto stuck = findStuck(fault);
  const Reading reading = readField(state_, fault.field);
  const Slot last = convertedField(program_, *reading.slots, reading.type, fault.field.type);
  if (stuck == faults_.stuck.end()) stuck = faults_.stuck.insert(stuck, {fault.port, fault.field, last, last, until});
  stuck->until = std::max(stuck->until, until);
  if (!fault.value.empty()) stuck->held = fault.held;
  state_.parts[fault.field.part].isDiverted = true;
  transport_.command(stuck->port, stuck->field, stuck->held);
}

void Faults::unstick(std::vector<FaultState::StuckField>::iterator stuck) {
  transport_.command(stuck->port, stuck->field, stuck->commanded);
  faults_.stuck.erase(stuck);
}

void Faults::divertAll() {
  if (std::exchange(faults_.divertsAll, true)) return;
  for (PartState& part : state_.parts) part.isDiverted = true;
}

}  // namespace arche
