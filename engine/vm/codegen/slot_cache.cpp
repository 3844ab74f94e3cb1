// Reading and writing through the cache, and bringing two caches together where their ways meet.
#include "engine/vm/codegen/slot_cache.h"

#include <algorithm>
#include <cstddef>

#include "engine/vm/host.h"

namespace arche::codegen {
namespace {

NodeId loadStart(GraphBuilder& graph, Space space) {
  const std::size_t offset = offsetof(vm::Registers, spaces) + static_cast<std::size_t>(space) * sizeof(Slot*);
  return graph.load({Spaces::registers(), static_cast<Index>(offset)}, Kind::Address);
}

}  // namespace

Spaces::Spaces(GraphBuilder& builder, const Program& program)
    : graph(builder), constants_(program.constants.data()), part_(loadStart(builder, Space::Part)) {}

Address Spaces::addressOf(Operand at) const {
  const Index offset = bytesOf(offsetOf(at));
  switch (spaceOf(at)) {
    case Space::Frame:
      return {frame(), offset};
    case Space::Part:
      return {part_, offset};
    case Space::Constant:
      return {graph.pointer(constants_ + offsetOf(at))};
    default:
      // Any effect may move the message.
      return {loadStart(graph, Space::Message), offset};
  }
}

NodeId Spaces::pointerTo(Operand at, NodeId index) const {
  const Address address = addressOf(at);
  const NodeId start = graph.applyWith(Operation::Add, address.base, address.offset);
  return index == kNone ? start
                        : graph.apply(Operation::Add, start, graph.applyWith(Operation::Multiply, index, bytesOf(1)));
}

Address SlotCache::addressOf(const Key& key) const {
  if (key == keyOf(kFuel)) return {Spaces::registers(), offsetof(vm::Registers, fuel)};
  return spaces_->addressOf(operand(key.first, key.second));
}

Edge::Store SlotCache::storeOf(const Key& key, NodeId value) const {
  const Address address = addressOf(key);
  return {address.base, address.offset, value};
}

// The cache is copied at each jump, and a processor has few registers. So a long body's vars are not all kept.
void SlotCache::remember(Operand at, const Cached& cached) {
  constexpr std::size_t kMostSlots = 200;
  if (slots_.size() >= kMostSlots && !slots_.contains(keyOf(at))) {
    save(allOf(Space::Frame));
    std::erase_if(slots_, [](const auto& entry) { return !entry.second.isUnsaved; });
  }
  slots_[keyOf(at)] = cached;
}

void SlotCache::remember(const Element& element) {
  constexpr std::size_t kMostElements = 8;
  if (elements_.size() == kMostElements) elements_.erase(elements_.begin());
  elements_.push_back(element);
}

NodeId SlotCache::read(Operand at) {
  if (const auto found = slots_.find(keyOf(at)); found != slots_.end()) return found->second.value;
  const NodeId value = graph().load(addressOf(keyOf(at)));
  remember(at, {value});
  return value;
}

void SlotCache::write(Operand at, NodeId value) {
  forgetElements(SlotRange::at(at));
  const bool isPutOff = spaceOf(at) != Space::Part;
  if (!isPutOff) graph().store(addressOf(keyOf(at)), value);
  remember(at, {value, isPutOff});
}

NodeId SlotCache::readElement(const SlotRange& array, Operand at, NodeId index) {
  for (const Element& element : elements_) {
    if (element.at == at && element.index == index) return element.value;
  }
  if (array.space == Space::Frame) save(array);
  Address address = spaces_->addressOf(at);
  address.index = index;
  remember({array, at, index, graph().load(address)});
  return elements_.back().value;
}

void SlotCache::writeElement(const SlotRange& array, Operand at, NodeId index, NodeId value) {
  save(array);
  forget(array);
  Address address = spaces_->addressOf(at);
  address.index = index;
  graph().store(address, value);
  remember({array, at, index, value});
}

void SlotCache::save(const SlotRange& slots) {
  const auto end = slots_.lower_bound({slots.space, slots.end()});
  for (auto next = slots_.lower_bound({slots.space, slots.first}); next != end; ++next) {
    if (std::exchange(next->second.isUnsaved, false)) graph().store(addressOf(next->first), next->second.value);
  }
}

void SlotCache::listUnsaved(const SlotRange& slots, std::vector<Edge::Store>& stores) const {
  const auto end = slots_.lower_bound({slots.space, slots.end()});
  for (auto next = slots_.lower_bound({slots.space, slots.first}); next != end; ++next) {
    if (next->second.isUnsaved) stores.push_back(storeOf(next->first, next->second.value));
  }
}

void SlotCache::forgetElements(const SlotRange& slots) {
  std::erase_if(elements_, [&](const Element& element) { return element.array.overlaps(slots); });
}

void SlotCache::forget(const SlotRange& slots) {
  slots_.erase(slots_.lower_bound({slots.space, slots.first}), slots_.lower_bound({slots.space, slots.end()}));
  forgetElements(slots);
}

void SlotCache::forgetDead(const std::function<bool(Index)>& isLive) {
  std::erase_if(slots_,
                [&](const auto& entry) { return entry.first.first == Space::Frame && !isLive(entry.first.second); });
}

// A slot stays cached if every way has it. The ways that alone have a store to make, make it.
SlotCache SlotCache::merged(Index label, std::span<const Arrival> arrivals) {
  const SlotCache& first = arrivals[0].cache;
  GraphBuilder& graph = first.graph();
  SlotCache all(*first.spaces_);
  for (const auto& [key, cached] : first.slots_) {
    std::vector<NodeId> values;
    bool isUnsaved = false;
    for (const Arrival& arrival : arrivals) {
      const auto found = arrival.cache.slots_.find(key);
      if (found == arrival.cache.slots_.end()) break;
      values.push_back(found->second.value);
      isUnsaved = isUnsaved || found->second.isUnsaved;
    }
    if (values.size() < arrivals.size()) continue;
    const bool isSame = std::ranges::count(values, cached.value) == std::ssize(values);
    all.slots_[key] = {isSame ? cached.value : graph.addPhi(label, values), isUnsaved};
  }
  all.elements_ = first.elements_;
  for (const auto& [edge, cache] : arrivals) {
    for (const auto& [key, cached] : cache.slots_) {
      if (cached.isUnsaved && !all.slots_.contains(key))
        graph.edge(edge).stores.push_back(all.storeOf(key, cached.value));
    }
    std::erase_if(all.elements_, [&others = cache.elements_](const Element& element) {
      return std::ranges::none_of(others, [&](const Element& other) {
        return other.at == element.at && other.index == element.index && other.value == element.value;
      });
    });
  }
  return all;
}

void SlotCache::enterLoop(Index label, std::span<const Carried> carried) {
  std::vector<NodeId> firsts;
  firsts.reserve(carried.size());
  for (const Carried& slot : carried) firsts.push_back(read(slot.at));
  graph().jump({}, label);
  graph().place(label, true);
  elements_.clear();
  for (Index i = 0; i < carried.size(); ++i) {
    const Operand at = carried[i].at;
    slots_[keyOf(at)] = {graph().addPhi(label, {&firsts[i], 1}, carried[i].interval), spaceOf(at) != Space::Part};
  }
}

void SlotCache::jumpBack(Index label, std::span<const Carried> carried, const SlotCache& top) {
  std::vector<NodeId> values;
  values.reserve(carried.size());
  for (const Carried& slot : carried) values.push_back(read(slot.at));
  const Index edge = graph().jump({}, label);
  if (edge == kNone) return;
  graph().edge(edge).values = std::move(values);
  for (const auto& [key, cached] : slots_) {
    if (cached.isUnsaved && !top.slots_.contains(key)) graph().edge(edge).stores.push_back(storeOf(key, cached.value));
  }
}

}  // namespace arche::codegen
