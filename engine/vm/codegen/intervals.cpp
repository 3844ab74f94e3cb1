// What can be said of integers before a run: the interval of a result, the answer to a test, and what a test teaches.
#include <algorithm>
#include <bit>

#include "engine/vm/codegen/graph_builder.h"

namespace arche::codegen {
namespace {

constexpr Slot kLowestSlot = std::numeric_limits<Slot>::min();
constexpr Slot kHighestSlot = std::numeric_limits<Slot>::max();

// Of a sum, a difference or a product. Nothing if it may wrap.
std::optional<Interval> exactInterval(Operation operation, Interval a, Interval b) {
  Interval all{kHighestSlot, kLowestSlot};
  for (const Slot x : {a.low, a.high}) {
    for (const Slot y : {b.low, b.high}) {
      Slot corner = 0;
      const bool wraps = operation == Operation::Add        ? __builtin_add_overflow(x, y, &corner)
                         : operation == Operation::Subtract ? __builtin_sub_overflow(x, y, &corner)
                                                            : __builtin_mul_overflow(x, y, &corner);
      if (wraps) return std::nullopt;
      all = {std::min(all.low, corner), std::max(all.high, corner)};
    }
  }
  return all;
}

// The narrowest whole number of bits that holds both.
Interval bitsOfBoth(Interval a, Interval b) {
  const auto magnitude = static_cast<std::uint64_t>(std::max({a.high, b.high, ~a.low, ~b.low}));
  const auto most = static_cast<Slot>((std::uint64_t{1} << std::bit_width(magnitude)) - 1);
  return {a.low >= 0 && b.low >= 0 ? 0 : ~most, most};
}

Interval quotientOf(Interval a, Interval b) {
  if (b.low <= 0)
    return a.low == kLowestSlot ? Interval{} : Interval{std::min(a.low, -a.high), std::max(a.high, -a.low)};
  return {a.low / (a.low < 0 ? b.low : b.high), a.high / (a.high < 0 ? b.high : b.low)};
}

Interval remainderOf(Interval a, Interval b) {
  const Slot most = b.low == kLowestSlot ? kHighestSlot : std::max({b.high, -b.low, Slot{1}}) - 1;
  return {std::clamp<Slot>(a.low, -most, 0), std::clamp<Slot>(a.high, 0, most)};
}

}  // namespace

Interval GraphBuilder::intervalOfResult(Operation operation, NodeId a, NodeId b) const {
  const Interval x = known_[a];
  const Interval y = known_[b];
  const auto fewest = static_cast<unsigned>(std::clamp<Slot>(y.low, 0, 63));
  const auto most = static_cast<unsigned>(std::clamp<Slot>(y.high, 0, 63));
  switch (operation) {
    case Operation::Divide:
      return quotientOf(x, y);
    case Operation::Remainder:
      return remainderOf(x, y);
    case Operation::DivideUnsigned:
      return x.low >= 0 && y.low >= 0 ? quotientOf(x, {std::max<Slot>(y.low, 1), std::max<Slot>(y.high, 1)})
                                      : Interval{};
    case Operation::RemainderUnsigned:
      return y.low >= 0 ? remainderOf({0, x.low >= 0 ? x.high : kHighestSlot}, y) : Interval{};
    case Operation::And:
      if (x.low < 0 && y.low < 0) return bitsOfBoth(x, y);
      return {0, std::min(x.low < 0 ? kHighestSlot : x.high, y.low < 0 ? kHighestSlot : y.high)};
    case Operation::Or:
    case Operation::Xor:
      return bitsOfBoth(x, y);
    case Operation::ShiftLeft:
      if (most == 63) return {};
      return exactInterval(Operation::Multiply, x, {Slot{1} << fewest, Slot{1} << most}).value_or(Interval{});
    case Operation::ShiftRightUnsigned:
      if (x.low < 0) return fewest == 0 ? Interval{} : Interval{0, kHighestSlot >> (fewest - 1)};
      [[fallthrough]];
    case Operation::ShiftRight:
      return {x.low >> (x.low < 0 ? fewest : most), x.high >> (x.high < 0 ? most : fewest)};
    case Operation::SignExtend:
      return {-(Slot{1} << (most - 1)), (Slot{1} << (most - 1)) - 1};
    default:
      return exactInterval(operation, x, y).value_or(Interval{});
  }
}

std::optional<bool> GraphBuilder::decide(const Test& test) const {
  if (test.relation == Relation::Always) return !test.isNegated;
  const Interval a = known_[test.a];
  const Interval b = known_[test.b];
  std::optional<bool> holds;
  if (test.isOfFloats()) {
    const double x = asFloat(a.low);
    const double y = asFloat(b.low);
    if (a.low == a.high && b.low == b.high)
      holds = (test.relation != Relation::FloatEqual && x < y) || (test.relation != Relation::FloatLess && x == y);
  } else if (test.relation == Relation::Equal) {
    if (a.high < b.low || b.high < a.low) holds = false;
    if (a.low == b.high && a.high == b.low) holds = true;
  } else if (test.relation == Relation::Less || test.relation == Relation::Below) {
    // Taken as unsigned, a negative number lies above all the others.
    const bool isLikeSigned = test.relation == Relation::Less || (a.low >= 0 && b.low >= 0);
    if (isLikeSigned && a.high < b.low) holds = true;
    if (isLikeSigned ? a.low >= b.high : a.high < 0 && b.low >= 0) holds = false;
  } else if (exactInterval(test.operation(), a, b)) {
    holds = false;
  }
  return holds ? std::optional(*holds != test.isNegated) : std::nullopt;
}

NodeId GraphBuilder::assume(NodeId id, Interval interval) {
  const Interval both{std::max(known_[id].low, interval.low), std::min(known_[id].high, interval.high)};
  // Where the two contradict each other, the code never runs.
  if (both.low > both.high || graph_.isConstant(id)) return id;
  lessons_.push_back({size(), id, std::exchange(known_[id], both)});
  return id;
}

void GraphBuilder::learn(const Test& test) {
  if (test.relation == Relation::Always || test.relation > Relation::Below) return;
  const Interval a = known_[test.a];
  const Interval b = known_[test.b];
  if (test.relation == Relation::Equal) {
    if (!test.isNegated) assume(test.a, b);
    if (!test.isNegated || b.low != b.high || a.low == a.high) return;
    assume(test.a, {a.low + (a.low == b.low ? 1 : 0), a.high - (a.high == b.low ? 1 : 0)});
    return;
  }

  // The smaller is at most the larger, less the gap.
  const NodeId smaller = test.isNegated ? test.b : test.a;
  const NodeId larger = test.isNegated ? test.a : test.b;
  const Slot gap = test.isNegated ? 0 : 1;
  if (test.relation == Relation::Below) {
    if (known_[larger].low < 0) return;
    assume(smaller, {0, kHighestSlot});
  }
  if (known_[larger].high > kLowestSlot) assume(smaller, {kLowestSlot, known_[larger].high - gap});
  if (known_[smaller].low < kHighestSlot) assume(larger, {known_[smaller].low + gap, kHighestSlot});
}

}  // namespace arche::codegen
