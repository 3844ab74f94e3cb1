// The instructions that compute, copy, or ask something of the host.
#include <algorithm>
#include <cstddef>

#include "engine/vm/codegen/body_lowering.h"
#include "engine/vm/codegen/services.h"
#include "engine/vm/host.h"

namespace arche::codegen {

Operand BodyLowering::inFrame(const Site& site, Operand at) const {
  return spaceOf(at) == Space::Frame ? shifted(at, outline_.frames[site.frame].start) : at;
}

// Those of constants are left out.
std::vector<vm::Access> BodyLowering::accessesOf(const Site& site) const {
  const OutlineFrame& frame = outline_.frames[site.frame];
  std::vector<vm::Access> accesses;
  for (vm::Access access : code_.uses.of(frame.function).accessesAt(site.position)) {
    if (access.slots.space == Space::Frame) access.slots.first += frame.start;
    if (access.slots.space != Space::Constant) accesses.push_back(access);
  }
  return accesses;
}

NodeId BodyLowering::read(Operand at) {
  if (spaceOf(at) == Space::Constant) return graph_.constant(program_.constants[offsetOf(at)]);
  return cache_.read(inFrame(site(), at));
}

void BodyLowering::lowerData(const Instruction& i) {
  const auto isShown = [](const vm::Access& access) { return access.writes && access.slots.space == Space::Part; };
  if (embedding_.giveUp && std::ranges::any_of(accessesOf(site()), isShown)) return leaveIf({}, Doubt::IsUnusual);
  switch (i.op) {
    case Op::Move:
      return write(i.a, read(i.b));
    case Op::Copy:
    case Op::LoadAt:
    case Op::StoreAt:
      return copy(i);
    case Op::Clear:
      if (i.n > kMostCachedBlock) return perform(i);
      for (Index slot = 0; slot < i.n; ++slot) write(shifted(i.a, slot), graph_.constant(0));
      return;
    case Op::CheckIndex:
      return leaveIf(!graph_.test(Relation::Below, read(i.b), i.n), Doubt::Fails);
    case Op::ListPlace:
    case Op::ListGrow:
    case Op::ListShrink:
      return useList(i);
    case Op::Now:
      return write(i.a, graph_.assume(service(services::now), {0, kNever}));
    case Op::Send:
      return send(i);
    default:
      break;
  }
  if (!isPure(i.op)) return perform(i);
  const NodeId b = read(i.b);
  const NodeId result = arithmetic_.lower(i.op, b, opcodeOf(i.op).c == FieldKind::Ignored ? b : read(i.c));
  result == kNone ? perform(i) : write(i.a, result);
}

void BodyLowering::copy(const Instruction& i) {
  const NodeId index = i.op == Op::Copy ? kNone : read(i.c);
  const NodeId toIndex = i.op == Op::StoreAt ? index : kNone;
  const NodeId fromIndex = i.op == Op::LoadAt ? index : kNone;
  const Operand to = inFrame(site(), i.a);
  const Operand from = inFrame(site(), i.b);
  if (i.n > kMostCachedBlock) {
    saveOperands();
    const NodeId target = spaces_.pointerTo(to, toIndex);
    const NodeId source = spaces_.pointerTo(from, fromIndex);
    graph_.call(Operation::Call, graph_.pointer(services::copy), target, source, graph_.constant(i.n));
    return forgetResults();
  }

  // An array of constants is in no access, and nothing writes it.
  SlotRange array{Space::Constant};
  for (const vm::Access& access : accessesOf(site())) {
    if (access.isIndexed) array = access.slots;
  }
  // The two blocks may overlap, so all is read first.
  std::array<NodeId, kMostCachedBlock> values{};
  for (Index slot = 0; slot < i.n; ++slot)
    values[slot] =
        fromIndex == kNone ? read(shifted(i.b, slot)) : cache_.readElement(array, shifted(from, slot), index);
  for (Index slot = 0; slot < i.n; ++slot) {
    toIndex == kNone ? cache_.write(shifted(to, slot), values[slot])
                     : cache_.writeElement(array, shifted(to, slot), index, values[slot]);
  }
}

void BodyLowering::useList(const Instruction& i) {
  const Operand countAt = shifted(i.b, ListHeader::kCount);
  const Operand oldestAt = shifted(i.b, ListHeader::kOldest);
  const NodeId count = arithmetic_.countOfList(read(countAt), i.n);
  const NodeId oldest = read(oldestAt);
  NodeId index = count;
  if (i.op == Op::ListPlace) {
    index = read(i.c);
    leaveIf(!Test{Relation::Below, index, count}, Doubt::Fails);
  } else {
    const bool grows = i.op == Op::ListGrow;
    leaveIf(graph_.test(Relation::Equal, count, grows ? i.n : 0), Doubt::Fails);
    const NodeId newCount = graph_.applyWith(Operation::Add, count, grows ? 1 : -1);
    write(countAt, newCount);
    if (!grows) index = i.c != 0 ? newCount : graph_.constant(0);
    if (!grows && i.c == 0) write(oldestAt, arithmetic_.placeInList(oldest, graph_.constant(1), i.n));
  }
  write(i.a, arithmetic_.placeInList(oldest, index, i.n));
}

NodeId BodyLowering::service(vm::Routine routine, NodeId slots, NodeId number) {
  const NodeId nothing = graph_.constant(0);
  return graph_.call(Operation::Call, graph_.pointer(routine), Spaces::registers(), slots == kNone ? nothing : slots,
                     number == kNone ? nothing : number);
}

void BodyLowering::send(const Instruction& i) {
  if (embedding_.giveUp) return leaveIf({}, Doubt::IsUnusual);
  const NodeId outlet = graph_.applyWith(Operation::Add, read(i.c), code_.decoded[site().position].n);
  saveOperands();
  cache_.save(SlotRange::at(kFuel));
  const NodeId sender = graph_.load({Spaces::registers(), offsetof(vm::Registers, send)}, Kind::Address);
  const NodeId values = spaces_.pointerTo(inFrame(site(), i.b));
  leaveUnlessZero(graph_.call(Operation::Call, sender, Spaces::registers(), values, outlet), 0);
  forgetWhatHostChanges();
}

void BodyLowering::perform(const Instruction& i) {
  if (embedding_.giveUp) return leaveIf({}, Doubt::IsUnusual);
  // A body that stops takes its frames along, and the strings in them must survive the making of another.
  if (hasEffect(i.op, effects::kSuspends) || i.op == Op::Format) {
    forgetDead(site().frame, site().position);
    cache_.save(allOf(Space::Frame));
  }
  saveOperands();
  cache_.save(SlotRange::at(kFuel));
  const NodeId frame = spaces_.pointerTo(operand(Space::Frame, frameStart()));
  leaveUnlessZero(service(services::perform, frame, graph_.constant(site().position)), 0);
  forgetResults();
  if (reachesHost(i.op)) forgetWhatHostChanges();
}

// With the rest of an array of which only some slots are written.
void BodyLowering::saveOperands() {
  for (const vm::Access& access : accessesOf(site())) {
    if (access.reads || access.isIndexed) cache_.save(access.slots);
  }
}

void BodyLowering::forgetResults() {
  for (const vm::Access& access : accessesOf(site())) {
    if (access.writes) cache_.forget(access.slots);
  }
}

void BodyLowering::forgetWhatHostChanges() {
  for (const SlotRange& slots : {allOf(Space::Part), allOf(Space::Message), SlotRange::at(kFuel)}) cache_.forget(slots);
}

}  // namespace arche::codegen
