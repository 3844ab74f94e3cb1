// Runs bytecode. An Interpreter is constant, so any number of runs and threads share one; all that changes is in the
// stack and the host that each call is given. Frames link to each other by distance and code position, never by
// pointer, so a stopped body can be copied anywhere and go on from there.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/program/program.h"
#include "engine/vm/decoding.h"
#include "engine/vm/host.h"

namespace arche::vm {

using Stack = std::vector<Slot>;

// Where a body's first frame starts in its stack: its result, then its arguments.
constexpr Index kFirstFrame = 1;

class Interpreter {
 public:
  // The Program must outlive it.
  explicit Interpreter(const Program& program) : program_(program), code_(decode(program.code)) {}

  // Makes room for a first frame of any function. A stack needs this once, before it is used or given arguments.
  void prepare(Stack& stack) const { prepareFrame(stack, program_.largestFrame); }
  // Likewise, for a stack that will only ever start this one function.
  void prepare(Stack& stack, Index function) const { prepareFrame(stack, program_.functions[function].frameSize); }

  // `fuel` is what the body may still burn; see limits::kBodyFuel.
  Outcome call(Host& host, Stack& stack, Index function, std::int64_t& fuel) const {
    return execute(host, stack, program_.functions[function].entry, kFirstFrame, fuel);
  }
  // `saved` is a copy of the stack's first `rest.slots` from when the body stopped. It is read before any code runs.
  Outcome resume(Host& host, Stack& stack, const Continuation& rest, const Slot* saved, std::int64_t& fuel) const;

 private:
  static void prepareFrame(Stack& stack, Index frameSize);
  Outcome execute(Host& host, Stack& stack, Index start, Index frameStart, std::int64_t& fuelLeft) const;
  bool executeRare(Host& host, Index position, Slot* frame) const;

  const Program& program_;
  std::vector<DecodedInstruction> code_;
};

}  // namespace arche::vm
