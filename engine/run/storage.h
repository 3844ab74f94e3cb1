// Memory that a run takes as it goes: payloads under way, suspended bodies and strings. All of it is asked for here, so
// that a model which takes too much ends with an error that names the part, on every machine at the same moment.
#pragma once

#include <span>
#include <string_view>

#include "engine/program/values.h"
#include "engine/run/executable.h"
#include "engine/run/tracer.h"
#include "engine/vm/slots.h"

namespace arche {

// A suspended body in the heap: this header, then its stack.
struct SuspendedBody {
  enum Field : Index { kSlots, kNext, kFrameStart, kBodyBelow, kHeaderSize };

  static vm::Continuation continuationOf(const Slot* block) {
    return {static_cast<Index>(block[kNext]), static_cast<Index>(block[kFrameStart]),
            static_cast<Index>(block[kSlots])};
  }
  static Index bodyBelow(const Slot* block) { return static_cast<Index>(block[kBodyBelow]); }
  static Index sizeOf(const Slot* block) { return kHeaderSize + static_cast<Index>(block[kSlots]); }
};

// Taking a block of the heap may move every other block in memory. `part` is whom to blame at a limit.
class Storage {
 public:
  Storage(const Executable& executable, RunState& state, Tracer& tracer)
      : program_(executable.program), fixedStrings_(executable.strings), state_(state), tracer_(tracer) {}

  [[gnu::always_inline]] Index storePayload(Index part, const Slot* values, Index size) {
    const Index block = allocate(part, size);
    copySlots(state_.heap.at(block), values, size);
    return block;
  }

  // Copies a body that has stopped from its stack to the heap. Gives kNone when nothing of it is left to run.
  // `below` links it to another, to make a list.
  Index suspend(Index part, const vm::Stack& stack, const vm::Continuation& rest, Index below = kNone);
  void releaseBody(Index body) { state_.heap.release(body, SuspendedBody::sizeOf(state_.heap.at(body))); }
  // One deep recursion should not make every later snapshot large. No body may be on the stack.
  // Says whether the stack has changed.
  bool trimStack();

  [[nodiscard]] ValuePrinter values() const { return {program_, state_.strings.made()}; }
  Slot intern(Index part, std::string_view text);
  // Frees the strings that nothing refers to, when enough have been made. Any string that is held outside the run's
  // state must be in one of `otherRoots`.
  void collectStringsIfDue(std::initializer_list<std::span<const Slot>> otherRoots = {});

 private:
  Index allocate(Index part, Index slots) {
    const Index block = state_.heap.reuse(slots);
    return block != kNone ? block : growHeap(part, slots);
  }
  Index growHeap(Index part, Index slots);

  const Program& program_;
  const StringNumbers& fixedStrings_;
  RunState& state_;
  Tracer& tracer_;
};

}  // namespace arche
