// Before a loop, what it uses is loaded and what it writes gets a phi. Slots that it changes in memory stay there.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/vm/codegen/body_lowering.h"

namespace arche::codegen {

struct BodyLowering::LoopUse {
  struct Scalar {
    bool isRead = false;
    std::vector<Index> writers;  // sites
  };

  [[nodiscard]] bool isWrittenInMemory(Operand at) const {
    return std::ranges::any_of(
        blocks, [&](const vm::Access& block) { return block.writes && block.slots.overlaps(SlotRange::at(at)); });
  }

  std::map<Operand, Scalar> scalars;
  std::vector<vm::Access> blocks;
  std::vector<Index> jumpsBack;  // sites
};

BodyLowering::LoopUse BodyLowering::useOfLoop(Index top) const {
  LoopUse use;
  bool changesPart = false;
  for (Index index = top; index <= outline_.sites[top].loopEnd; ++index) {
    const Site& next = outline_.sites[index];
    const Op op = program_.code[next.position].op;
    // These are the loop's ways out.
    if (next.isCutOff || endsRoutine(op)) continue;
    if (next.target == top) use.jumpsBack.push_back(index);
    changesPart = changesPart || (op == Op::Call ? !next.isInlined : reachesHost(op));
    for (const vm::Access& access : accessesOf(next)) {
      const SlotRange& slots = access.slots;
      if (access.isIndexed || slots.size > kMostCachedBlock) {
        use.blocks.push_back(access);
        continue;
      }
      for (Index slot = slots.first; slot < slots.end(); ++slot) {
        LoopUse::Scalar& scalar = use.scalars[operand(slots.space, slot)];
        scalar.isRead = scalar.isRead || access.reads;
        if (access.writes) scalar.writers.push_back(index);
      }
    }
  }
  if (changesPart) use.blocks.push_back({.slots = allOf(Space::Part), .writes = true});
  return use;
}

void BodyLowering::enterLoop(Index top) {
  constexpr std::size_t kMostLoaded = 40;
  const LoopUse use = useOfLoop(top);
  if (beginUnrolling(top, use)) return;
  forgetDead(site().frame, site().position);
  for (const vm::Access& block : use.blocks) {
    cache_.save(block.slots);
    if (block.writes) cache_.forget(block.slots);
  }

  std::vector<SlotCache::Carried> carried{{kFuel}};
  std::size_t loaded = 0;
  for (const auto& [at, scalar] : use.scalars) {
    // The message may be too short for a field that the loop never comes to.
    const bool isNeeded = spaceOf(at) == Space::Frame ? isLive(site().frame, site().position, offsetOf(at))
                                                      : spaceOf(at) == Space::Part && scalar.isRead;
    if (isNeeded && !use.isWrittenInMemory(at) && loaded++ < kMostLoaded) {
      cache_.read(at);
      if (!scalar.writers.empty()) carried.push_back({at, intervalInLoop(at, use)});
    } else if (!scalar.writers.empty()) {
      cache_.save(SlotRange::at(at));
      cache_.forget(SlotRange::at(at));
    }
  }
  const Index label = graph_.addLabel();
  cache_.enterLoop(label, carried);
  loops_.insert_or_assign(top, Loop{label, std::move(carried), cache_});
}

// A short `for` with known ends then needs no counter, no test of its indices, and only one of its fuel.
bool BodyLowering::beginUnrolling(Index top, const LoopUse& use) {
  constexpr Slot kMostSitesOfOne = 256;
  constexpr Slot kMostSitesOfAll = 768;
  const std::vector<Index> onlyLast{outline_.sites[top].loopEnd};
  const Site& last = outline_.sites[onlyLast[0]];
  const Instruction& i = program_.code[last.position];
  if (embedding_.giveUp || i.op != Op::CountUp || use.jumpsBack != onlyLast) return false;
  const auto knownValue = [&](Operand own, const std::vector<Index>& writers) -> std::optional<Slot> {
    if (spaceOf(own) == Space::Constant) return program_.constants[offsetOf(own)];
    const Operand at = inFrame(last, own);
    if (spaceOf(at) != Space::Frame || use.scalars.at(at).writers != writers || use.isWrittenInMemory(at)) return {};
    const Interval known = graph_.intervalOf(cache_.read(at));
    return known.low == known.high ? std::optional(known.low) : std::nullopt;
  };
  const std::optional<Slot> first = knownValue(i.a, onlyLast);
  const std::optional<Slot> end = knownValue(i.b, {});
  Slot turns = 0;
  if (!first || !end || *first >= *end || __builtin_sub_overflow(*end, *first, &turns) || turns > kMostSitesOfOne)
    return false;
  const Slot sites = turns * (onlyLast[0] + 1 - top);
  if (sites > kMostSitesOfOne || unrolledSites_ + sites > kMostSitesOfAll) return false;
  unrolledSites_ += sites;
  unrolled_[top] = {*first, *end};
  leaveIf(graph_.test(Relation::Less, cache_.read(kFuel), turns), Doubt::IsUnusual);
  return true;
}

void BodyLowering::turnUnrolled(const Instruction& countUp) {
  const Index top = site().target;
  Unrolled& loop = unrolled_.at(top);
  write(countUp.a, graph_.constant(++loop.counter));
  if (loop.counter == loop.end) return void(unrolled_.erase(top));
  burnFuel();
  // `lowerSites` goes on with the site after this one.
  site_ = top - 1;
}

// What a counter stays within, which is what proves most indices good.
Interval BodyLowering::intervalInLoop(Operand at, const LoopUse& use) {
  // Fuel limits the turns, so small steps cannot take a number further than this.
  constexpr Slot kLongestStep = 1 << 16;
  constexpr Slot kFurthest = limits::kBodyFuel * kLongestStep << 16U;
  const Interval first = graph_.intervalOf(cache_.read(at));
  if (!first.isWithin(-8 * kFurthest, 8 * kFurthest)) return {};

  const std::vector<Index>& writers = use.scalars.at(at).writers;
  Interval all = first;
  for (const Index index : writers) {
    const Site& writer = outline_.sites[index];
    const Instruction& i = program_.code[writer.position];
    const bool adds = i.op == Op::AddInt || i.op == Op::AddChecked;
    const bool isStep = (adds || i.op == Op::SubtractInt || i.op == Op::SubtractChecked) && i.a == i.b &&
                        spaceOf(i.c) == Space::Constant;
    const Slot step = isStep ? program_.constants[offsetOf(i.c)] : 1;
    if ((!isStep && i.op != Op::CountUp) || step < 0 || step > kLongestStep) return {};
    if (isStep && !adds) {
      all.low = first.low - kFurthest;
      continue;
    }
    all.high = first.high + kFurthest;
    if (i.op != Op::CountUp || writers.size() > 1 || use.jumpsBack != writers) continue;

    // The counter of a `for` comes round only while it is below its end.
    const Operand end = inFrame(writer, i.b);
    if (spaceOf(end) == Space::Constant) {
      all.high = program_.constants[offsetOf(end)];
    } else if (spaceOf(end) == Space::Frame && use.scalars.at(end).writers.empty() && !use.isWrittenInMemory(end)) {
      all.high = std::min(all.high, graph_.intervalOf(cache_.read(end)).high);
    }
    all.high = std::max(all.high, first.high + 1) - 1;
  }
  return all;
}

}  // namespace arche::codegen
