// Suspending bodies, and the limits on the heap and on strings.
#include "engine/run/storage.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {

[[gnu::noinline]] Index Storage::growHeap(Index part, Index slots) {
  const Index block = state_.heap.grow(slots);
  if (state_.heap.size() > limits::kHeapSlots) {
    tracer_.endRun(part, concat("the queue of messages and waiting bodies has outgrown its limit of ",
                                (limits::kHeapSlots * sizeof(Slot)) >> 20U, " MB, in ", program_.parts[part].path));
  }
  return block;
}

Index Storage::suspend(Index part, const vm::Stack& stack, const vm::Continuation& rest, Index below) {
  if (!rest.exists()) return kNone;
  const Index body = allocate(part, SuspendedBody::kHeaderSize + rest.slots);
  Slot* const block = state_.heap.at(body);
  block[SuspendedBody::kSlots] = rest.slots;
  block[SuspendedBody::kNext] = rest.next;
  block[SuspendedBody::kFrameStart] = rest.frameStart;
  block[SuspendedBody::kBodyBelow] = below;
  copySlots(block + SuspendedBody::kHeaderSize, stack.data(), rest.slots);
  return body;
}

bool Storage::trimStack() {
  const std::size_t usual = 2 * std::size_t{program_.largestFrame} + 4096;
  if (state_.stack.size() <= usual) return false;
  state_.stack.resize(usual);
  return true;
}

Slot Storage::intern(Index part, std::string_view text) {
  Strings& strings = state_.strings;
  const Slot number = strings.intern(fixedStrings_, text);
  // Garbage counts only when there has been no chance to collect it, which takes one very long turn of TypeScript.
  if (strings.bytesAfterCollection() > limits::kStringBytes || strings.bytes() > 2 * limits::kStringBytes) {
    tracer_.endRun(part, concat("the strings in use have outgrown their limit of ", limits::kStringBytes >> 20U,
                                " MB, in ", program_.parts[part].path, "; keep numbers as numbers"));
  }
  return number;
}

void Storage::collectStringsIfDue(std::initializer_list<std::span<const Slot>> otherRoots) {
  if (!state_.strings.isCollectionDue()) return;
  std::vector<std::span<const Slot>> roots{state_.data, {state_.heap.at(0), state_.heap.size()}, state_.stack};
  roots.insert(roots.end(), otherRoots);
  for (const PlantCommand& command : state_.plantCommands) roots.emplace_back(command.payload);
  state_.strings.collect(roots, state_.data.size() + state_.heap.size());
}

}  // namespace arche
