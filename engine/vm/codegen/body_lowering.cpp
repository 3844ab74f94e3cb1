// Jumps, calls and the ways out of a routine.
#include "engine/vm/codegen/body_lowering.h"

#include <cstddef>

#include "engine/vm/codegen/services.h"
#include "engine/vm/host.h"

namespace arche::codegen {

using Reason = vm::Exit::Reason;

bool BodyLowering::lower(Bytecode& code, const Spaces& spaces, Index position, const Embedding& embedding) {
  // Compiling takes more than linear time in a routine's size, so a long body is cut into several. One that gives up
  // makes too few calls for its fuel to count.
  const Index mostSites = embedding.giveUp ? 200 : 2000;
  std::optional<Outline> outline = outlineFrom(code.program, code.uses.functionAt(position), position, mostSites);
  if (outline) BodyLowering(code, spaces, std::move(*outline), embedding).lowerSites();
  return outline.has_value();
}

BodyLowering::BodyLowering(Bytecode& code, const Spaces& spaces, Outline outline, const Embedding& embedding)
    : code_(code),
      program_(code.program),
      spaces_(spaces),
      graph_(spaces.graph),
      outline_(std::move(outline)),
      embedding_(embedding),
      arithmetic_(graph_, [this](const Test& test, Doubt doubt) { leaveIf(test, doubt); }),
      cache_(spaces),
      ownSize_(graph_.addOpenConstant()) {}

void BodyLowering::lowerSites() {
  checkRoom();
  for (; site_ < outline_.sites.size(); ++site_) {
    if (site().isTarget) arriveAt(site_);
    if (!graph_.isReachable()) {
      std::erase_if(unrolled_, [this](const auto& loop) { return outline_.sites[loop.first].loopEnd == site_; });
      continue;
    }
    if (site().loopEnd != kNone && !unrolled_.contains(site_)) enterLoop(site_);
    site().isCutOff ? handOver({}, Reason::Arrives, site().position) : lowerControl(program_.code[site().position]);
  }
  graph_.close(ownSize_, graph_.size());
}

// One test serves all the routine's calls.
void BodyLowering::checkRoom() {
  if (outline_.reach == 0) return;
  const NodeId end = graph_.load({Spaces::registers(), offsetof(vm::Registers, stackEnd)}, Kind::Address);
  const Test lacksRoom{Relation::Below, end, spaces_.pointerTo(operand(Space::Frame, outline_.reach))};
  graph_.leave(lacksRoom,
               graph_.constant(embedding_.giveUp.value_or(vm::Exit(Reason::NeedsRoom, site().position)).bits),
               {{Spaces::registers(), offsetof(vm::Registers, roomWanted), graph_.constant(outline_.reach)}});
}

void BodyLowering::arriveAt(Index site) {
  const auto found = junctions_.find(site);
  if (found == junctions_.end()) return;
  jumpTo({}, site);
  if (graph_.place(found->second.label)) cache_ = SlotCache::merged(found->second.label, found->second.arrivals);
  junctions_.erase(found);
}

void BodyLowering::lowerControl(const Instruction& i) {
  switch (i.op) {
    case Op::Jump:
      return jumpTo({}, site().target);
    case Op::JumpIf:
      return jumpTo(graph_.isNonZero(read(i.b)), site().target);
    case Op::JumpUnless:
      return jumpTo(!graph_.isNonZero(read(i.b)), site().target);
    case Op::JumpUnlessMessage:
      return jumpTo(!graph_.test(Relation::Equal, service(services::message), i.c), site().target);
    case Op::Loop:
      return turnLoop({}, i.n);
    case Op::CountUp: {
      if (embedding_.giveUp) return leaveIf({}, Doubt::IsUnusual);
      if (unrolled_.contains(site().target)) return turnUnrolled(i);
      const NodeId next = graph_.applyWith(Operation::Add, read(i.a), 1);
      write(i.a, next);
      return turnLoop({Relation::Less, next, read(i.b)}, i.n);
    }
    case Op::Call:
      return call(i);
    case Op::Return:
      return returnFromFrame();
    case Op::Wait:
      return wait(i);
    case Op::Fail:
    case Op::FailWith:
      return leaveIf({}, Doubt::Fails);
    default:
      return endsRoutine(i.op) ? leaveIf({}, Doubt::IsUnusual) : lowerData(i);
  }
}

// Forwards.
void BodyLowering::jumpTo(const Test& test, Index target) {
  Junction& junction = junctions_[target];
  if (junction.label == kNone) junction.label = graph_.addLabel();
  const Index edge = graph_.jump(test, junction.label);
  if (edge == kNone) return;
  const Site& there = outline_.sites[target];
  junction.arrivals.push_back({edge, cache_});
  junction.arrivals.back().cache.forgetDead([&](Index slot) { return isLive(there.frame, there.position, slot); });
}

void BodyLowering::turnLoop(const Test& goesOn, Index position) {
  if (embedding_.giveUp) return leaveIf({}, Doubt::IsUnusual);
  if (goesOn.relation != Relation::Always) {
    // The next instruction is the next site, since nothing lies between the two.
    outline_.sites[site_ + 1].isTarget = true;
    jumpTo(!goesOn, site_ + 1);
  }
  burnFuel();
  const Index target = site().target;
  if (target == kNone) return handOver({}, Reason::Arrives, position);
  if (target > site_) return jumpTo({}, target);
  if (!graph_.isReachable()) return;
  forgetDead(site().frame, position);
  const Loop& loop = loops_.at(target);
  cache_.jumpBack(loop.label, loop.carried, loop.top);
}

void BodyLowering::burnFuel() {
  if (embedding_.giveUp) return;
  const NodeId left = graph_.applyWith(Operation::Subtract, cache_.read(kFuel), 1);
  cache_.write(kFuel, left);
  std::vector<Edge::Store> stores;
  cache_.listUnsaved(SlotRange::at(kFuel), stores);
  graph_.leave(graph_.test(Relation::Less, left, 0), graph_.constant(vm::Exit(Reason::RunsAway, site().position).bits),
               std::move(stores));
}

void BodyLowering::call(const Instruction& i) {
  if (!site().isInlined && embedding_.giveUp) return leaveIf({}, Doubt::IsUnusual);
  const Index start = frameStart() + offsetOf(i.a);
  forgetDead(site().frame, site().position);
  burnFuel();
  cache_.write(operand(Space::Frame, start - 1), graph_.constant(vm::wayBack(site().position + 1, offsetOf(i.a))));
  if (!site().isInlined) callRoutine(start, program_.functions[i.n].entry);
}

// The frames are all in memory first, so that if the callee ends in any other way than by returning, its caller need
// only end too.
void BodyLowering::callRoutine(Index start, Index entry) {
  cache_.save(allOf(Space::Frame));
  cache_.save(SlotRange::at(kFuel));
  const NodeId callee = graph_.load({graph_.pointer(code_.spots[entry].addressOfRoutine())}, Kind::Address);
  const NodeId allowance = graph_.apply(Operation::Subtract, GraphBuilder::argument(2), ownSize_);
  const NodeId arrives = graph_.constant(vm::Exit(Reason::Arrives, entry, start).bits);
  graph_.leave(graph_.test(Relation::Equal, callee, 0), arrives);
  graph_.leave(graph_.test(Relation::Less, allowance, 0), arrives);
  const NodeId frame = spaces_.pointerTo(operand(Space::Frame, start));
  leaveUnlessZero(graph_.call(Operation::Call, callee, Spaces::registers(), frame, allowance), start);
  cache_.forget({Space::Frame, start - 1, allOf(Space::Frame).size});
  forgetWhatHostChanges();
}

void BodyLowering::returnFromFrame() {
  if (site().frame != 0) return jumpTo({}, site().target);
  const Index resultSize = program_.functions[outline_.frames[0].function].resultSize;
  cache_.save(SlotRange::at(kFuel));
  if (embedding_.afterReturn) return embedding_.afterReturn(resultSize == 0 ? kNone : read(operand(Space::Frame, 0)));
  cache_.save({Space::Frame, 0, resultSize});
  graph_.leave({}, graph_.constant(vm::Exit(Reason::Returns).bits));
}

void BodyLowering::wait(const Instruction& i) {
  if (embedding_.giveUp) return leaveIf({}, Doubt::IsUnusual);
  const NodeId delay = read(i.b);
  leaveIf(graph_.test(Relation::Less, delay, 0), Doubt::Fails);
  graph_.store({Spaces::registers(), offsetof(vm::Registers, delay)}, delay);
  forgetDead(site().frame, site().position + 1);
  cache_.save(allOf(Space::Frame));
  cache_.save(SlotRange::at(kFuel));
  graph_.leave({}, graph_.constant(vm::Exit(Reason::Waits, site().position, frameStart()).bits));
}

// An instruction that fails needs only its own operands.
void BodyLowering::leaveIf(const Test& test, Doubt doubt) {
  if (doubt == Doubt::IsUnusual || embedding_.giveUp) return handOver(test, Reason::Interprets, site().position);
  std::vector<Edge::Store> stores;
  cache_.listUnsaved(SlotRange::at(kFuel), stores);
  for (const vm::Access& access : accessesOf(site())) {
    if (access.reads && access.slots.space == Space::Frame) cache_.listUnsaved(access.slots, stores);
  }
  graph_.leave(test, graph_.constant(vm::Exit(Reason::Interprets, site().position, frameStart()).bits),
               std::move(stores));
}

void BodyLowering::handOver(const Test& test, Reason reason, Index position) {
  if (embedding_.giveUp) return graph_.leave(test, graph_.constant(embedding_.giveUp->bits));
  if (graph_.decide(test) == false) return;
  forgetDead(site().frame, position);
  std::vector<Edge::Store> stores;
  cache_.listUnsaved(allOf(Space::Frame), stores);
  // Many such exits would each repeat a long list.
  constexpr std::size_t kMostStores = 32;
  if (stores.size() > kMostStores) {
    cache_.save(allOf(Space::Frame));
    stores.clear();
  }
  cache_.listUnsaved(SlotRange::at(kFuel), stores);
  graph_.leave(test, graph_.constant(vm::Exit(reason, position, frameStart()).bits), std::move(stores));
}

// `exit` is from code that ran in the frame at `frameStart`.
void BodyLowering::leaveUnlessZero(NodeId exit, Index frameStart) {
  const NodeId own = graph_.applyWith(Operation::Add, exit, vm::Exit(Reason::Returns, 0, frameStart).bits);
  graph_.leave(graph_.isNonZero(exit), own);
}

// `slot` counts from the routine's own frame.
bool BodyLowering::isLive(Index frame, Index position, Index slot) const {
  const OutlineFrame& within = outline_.frames[frame];
  if (slot >= within.start) return code_.uses.of(within.function).isLive(position, slot - within.start);
  return slot == within.start - 1 || isLive(within.caller, within.callPosition + 1, slot);
}

void BodyLowering::forgetDead(Index frame, Index position) {
  cache_.forgetDead([&](Index slot) { return isLive(frame, position, slot); });
}

}  // namespace arche::codegen
