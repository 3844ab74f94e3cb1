// Which node holds the value of each slot, at one point of a routine. That is what keeps locals and vars in registers.
//
// A store to the part's data is made at once, so that the data is right wherever the routine ends. One to the frame or
// to the fuel is put off until something else must see it, and is never made if the slot dies first.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "engine/vm/codegen/graph_builder.h"
#include "engine/vm/slot_use.h"

namespace arche::codegen {

using vm::SlotRange;

// No constant is cached, so this name is free to stand for the fuel.
constexpr Operand kFuel = operand(Space::Constant, 0);
constexpr SlotRange allOf(Space space) { return {space, 0, Index{1} << 29U}; }

// Where a body's spaces are, for one routine.
class Spaces {
 public:
  Spaces(GraphBuilder& builder, const Program& program);

  static NodeId registers() { return GraphBuilder::argument(0); }
  static NodeId frame() { return GraphBuilder::argument(1); }
  [[nodiscard]] Address addressOf(Operand at) const;
  // As a value, for a service.
  [[nodiscard]] NodeId pointerTo(Operand at, NodeId index = kNone) const;

  GraphBuilder& graph;

 private:
  const Slot* constants_;
  NodeId part_;
};

class SlotCache {
 public:
  explicit SlotCache(const Spaces& spaces) : spaces_(&spaces) {}

  // Of any space but the constants.
  NodeId read(Operand at);
  void write(Operand at, NodeId value);
  // The slot `index` further on than `at`, which lies in `array`.
  NodeId readElement(const SlotRange& array, Operand at, NodeId index);
  void writeElement(const SlotRange& array, Operand at, NodeId index, NodeId value);

  // Makes the stores that were put off; or adds them to those of a jump.
  void save(const SlotRange& slots);
  void listUnsaved(const SlotRange& slots, std::vector<Edge::Store>& stores) const;
  // For slots that something else has written.
  void forget(const SlotRange& slots);
  void forgetDead(const std::function<bool(Index)>& isLive);

  // The cache as it was at a jump.
  struct Arrival;
  // Right after the label is placed, with an arrival for each of its edges.
  static SlotCache merged(Index label, std::span<const Arrival> arrivals);

  // A slot that a loop writes, and keeps in a phi.
  struct Carried {
    Operand at = 0;
    Interval interval;
  };
  // Jumps to the top of a loop and places it. What the cache holds then, but for those, must not change in the loop.
  void enterLoop(Index label, std::span<const Carried> carried);
  // `top` is the cache as `enterLoop` left it.
  void jumpBack(Index label, std::span<const Carried> carried, const SlotCache& top);

 private:
  struct Cached {
    NodeId value = kNone;
    bool isUnsaved = false;
  };
  struct Element {
    SlotRange array;
    Operand at = 0;
    NodeId index = kNone;
    NodeId value = kNone;
  };
  // By space and then offset, so that a range lies together.
  using Key = std::pair<Space, Index>;

  static Key keyOf(Operand at) { return {spaceOf(at), offsetOf(at)}; }
  [[nodiscard]] GraphBuilder& graph() const { return spaces_->graph; }
  [[nodiscard]] Address addressOf(const Key& key) const;
  [[nodiscard]] Edge::Store storeOf(const Key& key, NodeId value) const;
  void remember(Operand at, const Cached& cached);
  void remember(const Element& element);
  void forgetElements(const SlotRange& slots);

  const Spaces* spaces_;
  std::map<Key, Cached> slots_;
  std::vector<Element> elements_;  // the latest few
};

struct SlotCache::Arrival {
  Index edge = kNone;
  SlotCache cache;
};

}  // namespace arche::codegen
